"""Every recipe.

CPU seconds of the whole process for each named recipe on one core, in English, Russian and Chinese.
The small job has one questioned text and six other authors, and about 4,000 words of each work. The
large job has ten questioned texts, and all the novels of that language whole. Marusenko's recipes
are refused where there is no parser, and `segment-trained` until it is fitted.
"""

import shutil

from benchmarks.harness import Row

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


def seconds(bench, recipe, folder):
    words = [
        recipe["task"],
        *arguments(recipe["task"], folder),
        "--recipe",
        recipe["name"],
        "--json",
    ]
    if recipe["task"] in ("verify", "attribute", "segment", "reuse"):
        words += "--jobs", 1
    try:
        return f"{bench.quillprint(*words, once=True).cpu_seconds:.1f}"
    except RuntimeError as error:
        if "ended with 2" not in str(error):
            raise
        return "refused"


def measure_speed(bench):
    folders = [[lay_out(bench, code, small) for code in LANGUAGES] for small in (True, False)]
    for recipe in bench.quillprint("recipes", "--json").lines:
        small, large = (" / ".join(seconds(bench, recipe, f) for f in size) for size in folders)
        yield Row(f"`{recipe['name']}`", "en / ru / zh", f"small {small}; large {large}")
