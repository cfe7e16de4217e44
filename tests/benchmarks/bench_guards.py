"""Verification with edited copies, with the candidate in the reference, and on text messages

An edited copy is 500 words of the known text (800 characters in Chinese), some of them replaced, in
the middle of as many by a stranger. Six authors are tested, and ten others are the reference.
PAN 2014's problems are solved without a reference, so the other problems' known texts serve as one,
and the same people stand in it under several names. For the cost of leaving out, 14 German
novelists are the reference, and 40 cases by them are timed against 40 by others; the clock is CPU
time, after a first case. On the text messages, a third of the senders are tested at a time, with
the others as the reference: a run of 300 words against a later run of 1,500.
"""

import time
from itertools import permutations
from random import Random

import numpy as np

import quillprint as qp
from benchmarks.harness import Row
from benchmarks.verification_trials import authors_in, documents_of, problems_of
from quillprint.verification.problems import Problem, has_letters, joined


def measure_edited_copies(bench):
    for language in "en", "ru", "zh":
        reference, cases = edited_copies(bench.data, language)
        fitted = qp.load_recipe("verify").fit(reference)
        fitted.verify(*cases[0])
        started = time.process_time()
        same = sum(fitted.verify(*case).verdict == "same" for case in cases)
        cost = (time.process_time() - started) / len(cases)
        figures = f"{same} of {len(cases)}; {cost * 1000:.0f} ms"
        job = f"a stranger with a copy edited by 0 to 45%, {language}"
        yield Row(job, "false same; CPU time for a case", figures, "", "0")


def edited_copies(data, language):
    """Return a reference, and pairs of a questioned and a known text."""
    authors = [
        documents_of({name: works})
        for name, works in authors_in(data / "authors" / language).items()
    ]
    split, gap, size = (list, "", 800) if language == "zh" else (str.split, " ", 500)
    texts = [split(works[0].text)[size:] for works in authors[-6:]]
    cases, random = [], Random(0)
    for number, (own, known) in enumerate(permutations(texts, 2)):
        for rate in ((0, 0.3), (0.15, 0.45))[number % 2]:
            copy = [random.choice(own) if random.random() < rate else w for w in known[:size]]
            text = [*own[: size // 2], *copy, *own[size // 2 : size]]
            cases.append((gap.join(text), gap.join(known[: 6 * size])))
    return [work for works in authors[:-6][:10] for work in works[:2]], cases


def measure_aliases(bench):
    for folder in sorted((bench.data / "verify").glob("pan14-*")):
        truth = {problem.id: problem.same for problem in qp.read_problems(folder)}
        lines = bench.quillprint("verify", "--problems", folder, "--json", once=True).lines
        verdicts = [(truth[line["id"]], line["verdict"]) for line in lines]
        yield Row(f"{folder.name}, no reference", _RATES, _rates(verdicts), "", "5%")


def measure_speed_leaving_out(bench):
    authors = [pair for pair in authors_in(bench.data / "authors" / "de").items() if pair[1][1:]]
    inside, outside = dict(authors[:14]), dict(authors[14:])
    ways = {
        "in a batch": lambda fitted, problems: list(fitted.solve(problems, qp.Workers(1))),
        "singly": lambda fitted, problems: [fitted.verify(p.questioned, p.known) for p in problems],
    }
    for way, solve in ways.items():
        fitted, seconds = qp.load_recipe("verify").fit(documents_of(inside)), []
        solve(fitted, problems_of(outside, 1, 1, seed=1))
        for tested in (inside, outside):
            problems, started = problems_of(tested, 20, 20), time.process_time()
            solve(fitted, problems)
            seconds.append((time.process_time() - started) / len(problems))
        figure = f"{seconds[0] * 1000:.0f} ms: {seconds[0] / seconds[1]:.1f}× another case"
        yield Row(f"a case with its texts in the reference, {way}", "CPU time", figure, "", "3×")


def measure_messages(bench):
    senders = {}
    for message in filter(has_letters, qp.read(bench.data / "messages")):
        senders.setdefault(message.author, []).append(message)
    for form, shape in (("single messages", list), ("one file a side", _as_one_file)):
        results = list(message_results(senders, shape))
        withheld = np.mean([result.log10_lr is None for _, result in results])
        figures = f"{withheld:.1%}; {_rates([(same, r.verdict) for same, r in results])}"
        yield Row(f"text messages, {form}", f"withheld; {_RATES}", figures, "", "8%; -; 1%")


def message_results(senders, shape):
    """Yield whether one sender wrote both sides, and the result."""
    names, random = list(senders), Random(0)
    for tested in (names[first::3] for first in range(3)):
        others = [text for name in names if name not in tested for text in shape(senders[name])]
        sides = {name: list(_sides(senders[name])) for name in tested}
        problems = [
            Problem("", joined(shape(questioned)), shape(random.choice(sides[b])[1]), a == b)
            for a in sides
            for questioned, _ in sides[a]
            for b in (a, *random.sample([name for name in sides if name != a], 3))
        ]
        results = qp.load_recipe("verify").fit(others).solve(problems, qp.Workers(1))
        yield from zip((problem.same for problem in problems), results, strict=True)


def _sides(messages):
    """Yield three pairs of a questioned run of 300 words and a known run of 1,500."""
    ends = np.cumsum([len(message.text.split()) for message in messages])
    for start in np.linspace(0, ends[-1] - 1800, 3):
        first, middle, last = ends.searchsorted([start, start + 300, start + 1800]) + 1
        yield messages[first:middle], messages[middle:last]


def _as_one_file(messages):
    return [qp.Document(messages[0].id, "\n".join(m.text for m in messages), messages[0].author)]


_RATES = "false different; false same; true same; true different"


def _rates(verdicts):
    kinds = (True, "different"), (False, "same"), (True, "same"), (False, "different")
    shares = (np.mean([v == said for s, v in verdicts if s == same]) for same, said in kinds)
    return "; ".join(f"{share:.1%}" for share in shares)
