"""Time named recipes inside one program: python recipe_calls.py SMALL LARGE RECIPE...

It prints a JSON line for each: CPU seconds for both jobs, then for one more call once fitted.
"""

import json
import sys
import time
from functools import partial
from pathlib import Path

import quillprint as qp

_MOST_CALLS, _SECONDS_OF_CALLS = 1000, 0.5


def prepared(name, folder):
    """The recipe as a function of one text, and the texts that its job gives it."""
    recipe, asked, others = qp.load_recipe(name), folder / "asked", folder / "others"
    if recipe.task == "verify":
        known = qp.read(folder / "known")
        return partial(recipe.fit(others).verify, known=known), qp.read(asked)
    if recipe.task == "attribute":
        return recipe.fit(others).attribute, qp.read(asked)
    if recipe.task == "segment":
        return (recipe.fit(others) if name == "segment-trained" else recipe).segment, qp.read(asked)
    whole = {
        "explore": qp.explore,
        "features": qp.extract_features,
        "reuse": partial(qp.reuse, workers=qp.Workers(1)),
        "tokens": partial(qp.tokenize, workers=qp.Workers(1)),
    }
    return partial(whole[recipe.task], recipe=recipe), [others]


def job(name, folder):
    started = time.process_time()
    ask, texts = prepared(name, folder)
    for text in texts:
        ask(text)
    return time.process_time() - started, partial(ask, texts[0])


def figures(name, small, large):
    seconds, ask = job(name, small)
    started, calls = time.process_time(), 0
    while calls < _MOST_CALLS and time.process_time() - started < _SECONDS_OF_CALLS:
        ask()
        calls += 1
    each = (time.process_time() - started) / calls
    return seconds, job(name, large)[0], each


def main(small, large, *names):
    for name in ("verify", "svm", "svdplag", "segment"):  # These import what the others need.
        job(name, Path(small))
    for name in names:
        try:
            print(json.dumps(figures(name, Path(small), Path(large))))
        except qp.RecipeError:
            print("null")


if __name__ == "__main__":
    main(*sys.argv[1:])
