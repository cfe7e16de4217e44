"""Russian dependency parses, by the slovnet models that the natasha package carries."""

from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from quillprint import PluginError
from quillprint.text.annotation import Syntax
from quillprint.text.symbols import Symbols
from quillprint.text.tokens import Tokens

# The parser's cost is quadratic in a sentence's length, so a longer one is parsed in pieces.
_LONGEST_SENTENCE = 256
_BATCH = 32


def parse(tokens: Tokens) -> Syntax:
    """Tag and parse each sentence."""
    tagger, parser = _models()
    words = tokens.layer("form").strings()
    bounds = tokens.sentences.tolist()
    pieces = [
        (start, min(start + _LONGEST_SENTENCE, end))
        for first, end in pairwise(bounds)
        for start in range(first, end, _LONGEST_SENTENCE)
    ]
    # A batch is padded to its longest sentence, so like lengths go together.
    pieces.sort(key=lambda piece: piece[1] - piece[0])
    sentences = [words[start:end] for start, end in pieces]

    heads = np.full(len(words), -1, np.int32)
    relations, classes, morphology = (["_"] * len(words) for _ in range(3))
    results = zip(pieces, tagger.map(sentences), parser.map(sentences), strict=True)
    for (start, _), tagged, parsed in results:
        for place, (tag, arc) in enumerate(zip(tagged.tokens, parsed.tokens, strict=True), start):
            head = int(arc.head_id)
            heads[place] = start + head - 1 if head and start + head - 1 != place else -1
            relations[place], classes[place] = arc.rel, tag.pos
            morphology[place] = "|".join(map("=".join, sorted(tag.feats.items()))) or "_"
    return Syntax(heads, Symbols.of(relations), Symbols.of(classes), Symbols.of(morphology))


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
    tagger = Morph.load(data / "model" / "slovnet_morph_news_v1.tar", _BATCH)
    parser = Parser.load(data / "model" / "slovnet_syntax_news_v1.tar", _BATCH)
    return tagger.navec(vectors), parser.navec(vectors)
