"""A made-up model that needs no PyTorch: it knows a small English-German glossary."""

import random
import re
import zlib
from itertools import pairwise

import numpy as np
import pytest

from quillprint_plugins.features import embeddings
from quillprint_plugins.features.sentence_model import SentenceModel
from quillprint_plugins.features.sentence_units import unit_rows

# Each entry is an English word, another for the same thing, and the German for it.
ENTRIES = """
house/dwelling/Haus river/stream/Fluss street/road/Straße child/youngster/Kind shop/store/Laden
forest/woods/Wald money/cash/Geld doctor/physician/Arzt ship/vessel/Schiff stone/rock/Stein
teacher/tutor/Lehrer picture/image/Bild present/gift/Geschenk journey/trip/Reise hat/cap/Mütze
answer/reply/Antwort mistake/error/Fehler meal/dinner/Mahlzeit town/city/Stadt car/wagon/Wagen
story/tale/Geschichte sea/ocean/Meer garden/yard/Garten friend/companion/Freund job/work/Arbeit
mountain/peak/Gebirge coat/jacket/Mantel letter/note/Brief song/tune/Lied enemy/foe/Feind
storm/tempest/Gewitter box/crate/Kiste meadow/field/Wiese autumn/fall/Herbst rope/cord/Seil
thief/robber/Dieb chair/seat/Stuhl cup/mug/Tasse fire/blaze/Feuer rubbish/trash/Abfall
king/monarch/König prison/jail/Gefängnis church/chapel/Kirche soldier/warrior/Krieger
wood/timber/Holz rabbit/bunny/Kaninchen pupil/student/Schüler harbour/port/Hafen cake/pie/Kuchen
blanket/quilt/Decke bucket/pail/Eimer path/trail/Pfad shore/coast/Küste noise/din/Lärm
fear/dread/Angst luck/fortune/Glück market/bazaar/Markt pig/hog/Schwein writer/author/Dichter
"""
GLOSSARY = [entry.split("/") for entry in ENTRIES.split()]
MEANINGS = {word.lower(): number for number, entry in enumerate(GLOSSARY) for word in entry}
JOINTS = (" and the ", " with a ", " und der ")
ENGLISH, OTHER_WORDS, GERMAN = range(3)


class GlossaryModel(SentenceModel):
    """A sentence's vector stands for the pairs of neighbouring meanings in it."""

    dimensions = 128

    def __init__(self, name):
        self.name, self.embedded = f"{name}@1", []

    def embed(self, sentences, workers):
        self.embedded += sentences
        return self.sketch(sentences)

    def sketch(self, sentences):
        rows = np.zeros((len(sentences), self.dimensions), np.float32)
        for row, sentence in zip(rows, sentences, strict=True):
            known = [MEANINGS[w] for w in re.findall(r"\w+", sentence.lower()) if w in MEANINGS]
            for pair in pairwise(known):
                seed = zlib.crc32(bytes(pair))
                row += np.random.default_rng(seed).standard_normal(self.dimensions)
        return unit_rows(rows)


@pytest.fixture
def model(monkeypatch):
    """The default model's stand-in. Any other name gets one of its own."""
    default = embeddings.Embeddings().model
    models = {default: GlossaryModel(default)}
    monkeypatch.setattr(
        embeddings, "sentence_model", lambda name, *_: models.setdefault(name, GlossaryModel(name))
    )
    return models[default]


@pytest.fixture
def say():
    """`say(numbers, style)` gives made-up sentences; a number always has the same meaning."""

    def sentences(numbers, style=ENGLISH):
        drawn = (random.Random(number).sample(GLOSSARY, 9) for number in numbers)
        joined = (JOINTS[style].join(entry[style] for entry in entries) for entries in drawn)
        return " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in joined)

    return sentences
