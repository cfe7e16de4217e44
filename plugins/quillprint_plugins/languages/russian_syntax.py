"""Russian dependency parses, by the slovnet models that the natasha package carries.

slovnet loads the models and scores tags, heads and relations. Its three convolutions, which are
most of the work, are run here on many sentences as one stream, and the first on distinct words.
"""

from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from quillprint import PluginError
from quillprint.arrays import Floats, Ints
from quillprint.text.tokens import Symbols, Syntax, Tokens
from quillprint.workers import batched

# The parser's cost is quadratic in a sentence's length, so a longer one is parsed in pieces.
_LONGEST_SENTENCE = 256
# Tokens in one stream: enough for words to repeat, in some 100 MB.
_BATCH = 2**14


def parse(tokens: Tokens) -> Syntax:
    """Tag and parse each sentence."""
    tagger, parser = _models()
    forms = tokens.layer("form")
    pieces = [
        (start, min(start + _LONGEST_SENTENCE, end))
        for first, end in pairwise(tokens.sentences.tolist())
        for start in range(first, end, _LONGEST_SENTENCE)
    ]
    heads, relations, tags = np.zeros((3, len(forms)), np.int32)
    for batch in batched(pieces, lambda piece: piece[1] - piece[0], _BATCH):
        first, end = batch[0][0], batch[-1][1]
        starts, ends = np.array(batch).T - first
        words = Symbols.of(forms[first:end].strings())
        # The two models have the same words and shapes.
        inputs = next(parser.encoder([words.labels]))
        ids = inputs.word_id[0], inputs.shape_id[0]
        states = _encode(tagger.model, ids, words.ids, starts)
        tags[first:end] = tagger.model.head(states).argmax(axis=1)
        states = _encode(parser.model, ids, words.ids, starts)
        for length in np.unique(ends - starts).tolist():
            places = starts[ends - starts == length, None] + np.arange(length)  # (pieces, length)
            chosen = parser.model.head(states[places]).argmax(axis=2)  # from 1; 0 is the root
            relations[first + places] = parser.model.rel(states[places], chosen).argmax(axis=2)
            found = places[:, :1] + chosen - 1
            heads[first + places] = np.where((chosen > 0) & (found != places), first + found, -1)

    # A tag reads "NOUN|Case=Nom|Number=Sing".
    names = [tag.split("|") for tag in tagger.decoder.tags_vocab.items]
    columns = (
        (relations, parser.decoder.rels_vocab.items),
        (tags, [name[0] for name in names]),
        (tags, ["|".join(sorted(name[1:])) or "_" for name in names]),
    )
    return Syntax(
        heads, *(Symbols.of([labels[n] for n in ids.tolist()]) for ids, labels in columns)
    )


def _encode(model: Any, distinct: tuple[Ints, Ints], words: Ints, starts: Ints) -> Floats:
    """Return the encoder's state for each word, (words, features). `words` index `distinct`."""
    # A row of zeros before each piece keeps it from seeing its neighbours.
    rows = np.insert(words + 1, starts, 0)
    states: Floats = np.pad(model.emb(*distinct), ((1, 0), (0, 0)))
    for depth, layer in enumerate(model.encoder.layers):
        shares = states @ np.ascontiguousarray(layer.conv.weight.array.T)  # (3, rows, filters)
        left, states, right = shares if depth else shares.take(rows, axis=1)
        states[1:] += left[:-1]
        states[:-1] += right[1:]
        states += layer.conv.bias.array
        np.maximum(states, 0, out=states)
        states -= layer.norm.mean.array
        states *= layer.norm.weight.array / layer.norm.std.array
        states += layer.norm.bias.array
        states[rows == 0] = 0
    return states.compress(rows > 0, axis=0)


@cache
def _models() -> tuple[Any, Any]:
    # Only natasha's files are used: importing it would load extractors that are not needed.
    package = find_spec("natasha")
    if package is None or package.origin is None:
        raise PluginError('Russian syntax needs its extra: pip install ".[syntax]"')
    from navec import Navec
    from slovnet import Morph
    from slovnet import Syntax as Parser

    data = Path(package.origin).with_name("data")
    vectors = Navec.load(data / "emb" / "navec_news_v1_1B_250K_300d_100q.tar")
    tagger = Morph.load(data / "model" / "slovnet_morph_news_v1.tar")
    parser = Parser.load(data / "model" / "slovnet_syntax_news_v1.tar")
    return tagger.navec(vectors).infer, parser.navec(vectors).infer
