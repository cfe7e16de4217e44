"""Every recipe.

CPU seconds for each named recipe on one core, in English / Russian / Chinese. The small job has one
questioned text and six other authors, and about 4,000 words of each work. The large job has ten
questioned texts, and all the novels of that language whole. The command's time is its whole
process, and its memory the highest of the six peaks. From Python, a running program reads, fits,
and asks about one text at a time; a further call repeats the small job's question on the fitted
recipe, or the job where nothing is fitted. `segment-trained` is first fitted on the other authors.
Marusenko's recipes need a parser, which only Russian has.
"""

import shutil

from benchmarks.harness import HERE, Row

LANGUAGES = ("en", "ru", "zh")


def lay_out(bench, language, small):
    folder = bench.scratch / f"{language}-{small}"
    authors = sorted((bench.data / "authors" / language).iterdir())[: 7 if small else None]
    for number, author in enumerate(authors):
        for place, work in enumerate(sorted(author.iterdir())):
            text = work.read_text("utf-8")
            text = text[: len(text) * 2 // 5] if small else text
            part = "others" if number else "known" if place else "asked"
            (folder / part / author.name).mkdir(parents=True, exist_ok=True)
            (folder / part / author.name / work.name).write_text(text, "utf-8")
    (folder / "known").mkdir(exist_ok=True)
    for work in sorted((folder / "others").glob("*/*"))[::-3][: 0 if small else 9]:
        shutil.move(work, folder / "asked")
    if not any((folder / "known").iterdir()):
        shutil.move(min((folder / "others").iterdir()), folder / "known")
    for author in (folder / "others").iterdir():
        if not any(author.iterdir()):
            author.rmdir()
    return folder


def arguments(task, folder):
    asked, others = folder / "asked", folder / "others"
    return {
        "verify": (asked, "--known", folder / "known", "--reference", others),
        "attribute": (asked, "--candidates", others),
        "segment": (asked,),
    }.get(task, (others,))


def command(bench, recipe, folder):
    """CPU seconds and megabytes, or None where the recipe is refused."""
    task, name, runs = recipe["task"], recipe["name"], []
    if name == "segment-trained":
        name = folder / "fitted"
        words = "fit", folder / "others", "--recipe", recipe["name"], "-o", name, "--jobs", 1
        runs.append(bench.quillprint(*words, once=True))
    words = task, *arguments(task, folder), "--recipe", name, "--json", "--jobs", 1
    try:
        runs.append(bench.quillprint(*words, once=True))
    except RuntimeError as error:
        if "ended with 2" not in str(error):
            raise
        return None
    return sum(run.cpu_seconds for run in runs), max(run.megabytes for run in runs)


def by_language(figures, column, form, unit=1):
    return " / ".join(format(row[column] * unit, form) if row else "–" for row in figures)


def measure_speed(bench):
    folders = [[lay_out(bench, code, small) for code in LANGUAGES] for small in (True, False)]
    recipes = bench.quillprint("recipes", "--json").lines
    names = [recipe["name"] for recipe in recipes]
    in_python = [
        bench.python(HERE / "recipe_calls.py", *sizes, *names, once=True).lines
        for sizes in zip(*folders, strict=True)
    ]
    for recipe, *calls in zip(recipes, *in_python, strict=True):
        small, large = ([command(bench, recipe, folder) for folder in size] for size in folders)
        peak = max(run[1] for run in small + large if run)
        times = f"small {by_language(small, 0, '.1f')}; large {by_language(large, 0, '.1f')}"
        yield Row(f"`{recipe['name']}`", "command", f"{times}; {peak:.0f} MB")
        times = f"small {by_language(calls, 0, '.2f')}; large {by_language(calls, 1, '.2f')}"
        further = f"a further call {by_language(calls, 2, '.0f', 1000)} ms"
        yield Row(f"`{recipe['name']}`", "Python", f"{times}; {further}")
