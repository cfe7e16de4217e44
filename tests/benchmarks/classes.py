"""Classes of students, drawn from labelled corpora, in which some new essays are by outsiders."""

import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from quillprint import Document

GHOSTS = 3
EARLIER = 3


class Drawn(NamedTuple):
    corpus: str
    new: list[Document]
    earlier: list[Document]
    # The students whose new essay is by an outsider.
    ghosted: set[str]


def text_of(path):
    return path.read_text("utf-8-sig")


def class_of(corpus, students, ghosted):
    """`students` maps each name to the new text and the earlier ones."""
    new = [Document(f"new/{name}", text, name) for name, (text, _) in students.items()]
    earlier = [
        Document(f"earlier-{number}/{name}", text, name)
        for name, (_, texts) in students.items()
        for number, text in enumerate(texts, 1)
    ]
    return Drawn(corpus, new, earlier, set(ghosted))


def fan_fiction(folder: Path, draws, ghosts=GHOSTS, seed=0) -> Iterator[Drawn]:
    """From PAN's larger attribution problems. The new texts are all from one new fandom."""
    for problem in sorted(folder.glob("problem*")):
        unknown = {}
        for entry in json.loads((problem / "ground-truth.json").read_text())["ground_truth"]:
            if entry["true-author"] != "<UNK>":
                path = problem / "unknown" / entry["unknown-text"]
                unknown.setdefault(entry["true-author"], []).append(path)
        if len(unknown) < 9:
            continue
        for draw in range(draws):
            rng = random.Random(f"{problem.name} {draw} {seed}")
            names = rng.sample(sorted(unknown), len(unknown))
            outsiders, names = names[:ghosts], names[ghosts:]
            hands = dict(zip(names, outsiders, strict=False))
            students = {
                name: (
                    text_of(rng.choice(unknown[hands.get(name, name)])),
                    list(map(text_of, rng.sample(sorted((problem / name).iterdir()), EARLIER))),
                )
                for name in names
            }
            yield class_of(problem.name, students, hands)


def learners(folder: Path, draws, ghosts=GHOSTS, seed=0, size=25) -> Iterator[Drawn]:
    """From PAN's verification problems. Problems that share a text are taken for one student's."""
    hands = []
    for line in text_of(folder / "truth.txt").splitlines():
        name, answer = line.split()
        paths = (folder / name).glob("*.txt" if answer == "Y" else "known*.txt")
        texts = set(map(text_of, paths))
        same = [hand for hand in hands if hand & texts]
        hands = [hand for hand in hands if not hand & texts] + [texts.union(*same)]
    hands = sorted(sorted(hand) for hand in hands if len(hand) > 1)
    for draw in range(draws):
        rng = random.Random(f"{folder.name} {draw} {seed}")
        chosen = [rng.sample(hand, len(hand)) for hand in rng.sample(hands, size + ghosts)]
        students = {
            f"student{n:02}": (chosen[size + n if n < ghosts else n][0], chosen[n][1 : 1 + EARLIER])
            for n in range(size)
        }
        yield class_of(folder.name, students, list(students)[:ghosts])
