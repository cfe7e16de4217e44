"""The same news articles in many languages, and copies spliced into them by a program."""

from random import Random

import quillprint as qp

_COPIED_SENTENCES = 3


def corpora(data):
    return {path.stem: qp.read(path) for path in sorted((data / "parallel").glob("*.jsonl"))}


def spliced_copies_found(articles, count):
    """Put three sentences of one article into another, and count the copies that `reuse` finds.

    A copy counts if passages cover four fifths of it.
    """
    long = [article for article in articles if article.text.count("\n") > 2 * _COPIED_SENTENCES]
    sources, hosts, random = long[:count], long[-count:], Random(0)
    texts, truth = [], {}
    for source, host in zip(sources, hosts, strict=True):
        lines, own = source.text.splitlines(keepends=True), host.text.splitlines(keepends=True)
        first = random.randrange(len(lines) - _COPIED_SENTENCES)
        copy, start = "".join(lines[first : first + _COPIED_SENTENCES]), len("".join(own[:3]))
        texts.append(qp.Document(host.id, host.text[:start] + copy + host.text[start:]))
        truth[host.id, source.id] = set(range(start, start + len(copy)))
    found = 0
    for pair in qp.reuse(texts, sources=sources).pairs:
        if copied := truth.get((pair.a, pair.b)):
            covered = {place for passage in pair.passages for place in range(*passage.a)}
            found += len(copied & covered) >= 0.8 * len(copied)
    return found
