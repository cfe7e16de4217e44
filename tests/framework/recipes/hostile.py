"""Opens damaged and forged recipes and fitted folders in a process with capped memory and time.

Run as `python hostile.py recipes|folders|jobs [SEED [ROUNDS]]`. Each must open and work, or be
refused with an error.
"""

import contextlib
import hashlib
import io
import json
import os
import random
import re
import warnings
import zipfile
from pathlib import Path

import numpy as np

import quillprint as qp
from caps import refusal, run_part
from invented import corpus, prose
from quillprint.discovery import RECIPE, catalogue
from quillprint.recipes.loading import parse_setting

_VALUES = r"""0 -1 1.5 nan inf 1e999 9223372036854775807 true "" "none" "\u0000" "words" "a.b:C"
    [] [[]] [1,"a"] {} {use=1} {use="words"} {0=1} {9={}} 1979-05-27 07:32:00"""
VALUES = _VALUES.split()
FORGED = [None, True, -1, 2**70, 0.5, "", "x", [], [0], [-1], [10**9], ["a"], {}, {"a": 1}]
MISMATCHES = ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError


def keys_in(table, path=()):
    for key, value in table.items() if isinstance(table, dict) else enumerate(table):
        yield (*path, key)
        if isinstance(value, dict | list):
            yield from keys_in(value, (*path, key))


def recipes(seed=0, rounds=12):
    file, draw = Path("my.toml"), random.Random(seed)
    for entry in catalogue().of_kind(RECIPE):
        text = Path(entry.target).read_text("utf-8")
        keys = [".".join(map(str, key)) for key in keys_in(qp.load_recipe(entry.name).to_dict())]
        for _ in range(rounds):
            start, end = draw.choice(list(re.finditer(r'"[^"]*"|[\w-]+|\S', text))).span()
            file.write_text(text[:start] + draw.choice(["", *VALUES]) + text[end:], "utf-8")
            with contextlib.suppress(qp.QuillprintError):
                qp.load_recipe(file)
            key = draw.choice(keys) + draw.choice(["", "", "", ".0", ".use", ".", ".²"])
            with contextlib.suppress(qp.QuillprintError):
                qp.load_recipe(entry.name, dict([parse_setting(f"{key}={draw.choice(VALUES)}")]))

    head, deep = 'extends = "impostors"\n', "nested too deeply"
    for text, cause in [
        ("a." * 200_000 + "a = 1", deep),
        ("[" + '"a" . ' * 100_000 + "a]", deep),
        ("a = " + "[" * 100_000, deep),
        ("a = " + ("{" + "a." * 90 + "a = ") * 100 + "1" + "}" * 100, deep),
        ("seed = " + "9" * 100_000, "not a valid TOML"),
        ("#" * 1_000_001, "larger than the limit"),
    ]:
        file.write_text(head + text)
        assert cause in refusal(qp.load_recipe, file), text[:40]
    for number in range(2000):
        Path(f"{number}.toml").write_text(f'extends = "{number + 1}.toml"')
    assert "extend one another" in refusal(qp.load_recipe, "0.toml")
    for name in ("", "\0", "a" * 5000, Path("a" * 5000), "a" * 5000 + ".toml"):
        refusal(qp.load_recipe, name)
    refusal(
        qp.load_recipe, "style-cracks", {"segmenter.function_words.transforms." + "9" * 5000: 1}
    )
    assert deep in refusal(qp.load_recipe, "impostors", {"a": {}, "b": _nested(5000)})


def _nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


def forge(folder, name, data):
    """Replace a file, and make its checksum match."""
    (folder / name).write_bytes(data)
    manifest = json.loads((folder / "fitted.json").read_text())
    manifest["sha256"][name] = hashlib.sha256(data).hexdigest()
    (folder / "fitted.json").write_text(json.dumps(manifest))


def folders(seed=0, rounds=60):
    draw, authors = random.Random(seed), corpus(range(4), 2, 300)
    for name in ("features", "cosine-delta", "lambdag", "impostors"):
        overrides = {"calibrator": None} if name == "lambdag" else {}
        qp.fit(authors, name, overrides=overrides).save(folder := Path(f"{name}.fit"))
        whole = (folder / "state.json").read_bytes()
        places = [key for key in keys_in(json.loads(whole)) if len(key) < 4 or key[-1] == 0]
        for _ in range(rounds):
            holder = nodes = json.loads(whole)
            *parents, last = draw.choice(places)
            for key in parents:
                holder = holder[key]
            holder[last] = draw.choice(FORGED)
            forge(folder, "state.json", json.dumps(nodes).encode())
            with contextlib.suppress(qp.RecipeError):
                qp.load_recipe(folder)

    def with_state(nodes):
        forge(folder, "state.json", json.dumps(nodes).encode())
        return refusal(qp.load_recipe, folder)

    for width, depth in ((1, 300_000), (2, 80)):
        chain = [{"type": "tuple", "items": [[n - 1]] * width if n else []} for n in range(depth)]
        assert "nested" in with_state([*chain, {"type": "frozenset", "items": [[depth - 1]]}])
    nodes = json.loads(whole)
    nodes[-1]["fields"]["methods"] = "nothing"
    assert "methods" in with_state(nodes)

    np.savez(large := io.BytesIO(), a0=np.zeros(2**20))
    forge(folder, "arrays.npz", large.getvalue())
    assert "no fitted recipe" in with_state([{"type": "array", "name": "a0"}] * 1000)
    np.savez_compressed(packed := io.BytesIO(), a0=np.zeros(2**20))
    np.savez(pickled := io.BytesIO(), a0=np.array([print], object))
    with (
        zipfile.ZipFile(boastful := io.BytesIO(), "w") as archive,
        archive.open("a0.npy", "w") as a,
    ):
        header = {"descr": "<f8", "fortran_order": False, "shape": (10**12,)}
        np.lib.format.write_array_header_1_0(a, header)
    for file in (packed, pickled, boastful):
        forge(folder, "arrays.npz", file.getvalue())
        assert "no fitted recipe" not in refusal(qp.load_recipe, folder)
    (folder / "arrays.npz").unlink()
    os.mkfifo(folder / "arrays.npz")  # Reading it would wait for ever.
    assert "missing" in refusal(qp.load_recipe, folder)


def spoilt(array, draw):
    """Of another shape or type, or with numbers that are no places in anything."""
    array = np.atleast_1d(array)
    odd = np.array(draw.choice([-1, 0, 10**6, 2**31 - 1, -(2**31)])).astype(array.dtype)
    one = array.copy()
    one.put([draw.randrange(array.size)] if array.size else [], odd)
    cast = array.astype(draw.choice(["U3", "f2", "f8", ">i4", "u8", "bool", "c16"]))
    others = array[:-1], array[:0], array[None], np.full_like(array, odd), array.repeat(2, 0)
    return draw.choice([one, cast, *others])


def forge_arrays(folder, arrays):
    np.savez(file := io.BytesIO(), **arrays)
    forge(folder, "arrays.npz", file.getvalue())


def jobs(seed=0, rounds=25):
    warnings.simplefilter("ignore")
    draw, authors = random.Random(seed), corpus(range(1, 5), 2, 300)
    asked, known = prose(0, 0, 300), prose(0, 1, 300)
    for name, job in {
        "verify": lambda fitted: fitted.verify(asked, known),
        "cosine-delta": lambda fitted: list(fitted.solve([asked])),
        "features": lambda fitted: fitted.extract([asked]),
        "style-cracks": lambda fitted: fitted.segment(asked + authors[0].text),
        "impostors": lambda fitted: fitted.verify(asked, known),
    }.items():
        qp.fit(authors, name, overrides={"language": "en"}).save(folder := Path(f"{name}.fit"))
        whole, arrays = (folder / "state.json").read_bytes(), dict(np.load(folder / "arrays.npz"))
        places = [key for key in keys_in(json.loads(whole)) if key[1:2] == ("fields",)]
        for _ in range(rounds):
            nodes, changed = json.loads(whole), {}
            if arrays and draw.random() < 0.5:
                key = draw.choice(list(arrays))
                changed = {key: spoilt(arrays[key], draw)}
            else:
                node, _, field = draw.choice([place for place in places if len(place) == 3])
                nodes[node]["fields"][field] = draw.choice([*FORGED, *[[draw.randrange(node)]] * 9])
            forge(folder, "state.json", json.dumps(nodes).encode())
            forge_arrays(folder, arrays | changed)
            # Parts that do not match each other may raise anything, but never crash or hang.
            with contextlib.suppress(qp.QuillprintError, *MISMATCHES):
                job(qp.load_recipe(folder))

    # SciPy's own check passes the first two, and its C code then ends the process.
    nodes = json.loads(whole)
    matrix = next(node for node in nodes if node["type"] == "csr")
    _, indices, bounds = (nodes[number]["name"] for (number,) in matrix["items"])
    forge(folder, "state.json", whole)
    for key, where, values in [
        (bounds, [1, -1], [2**30, 0]),
        (bounds, [1, 2, 3], [2**31 - 1, 5 - 2**31, -5]),
        (indices, [0], [matrix["shape"][1]]),
        (indices, [0], [-1]),
    ]:
        array = arrays[key].astype(np.int32)
        array[where] = values
        forge_arrays(folder, arrays | {key: array})
        assert "sparse" in refusal(lambda: job(qp.load_recipe(folder)))
    forge_arrays(folder, arrays)
    matrix["shape"][1] = 2**40
    forge(folder, "state.json", json.dumps(nodes).encode())
    assert "sparse" in refusal(qp.load_recipe, folder)


if __name__ == "__main__":
    run_part(recipes, folders, jobs)
