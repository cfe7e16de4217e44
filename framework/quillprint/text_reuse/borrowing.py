"""Reuse seen by text: each text once, with its passages by source, a total, and its group."""

from collections.abc import Iterable, Mapping, Sequence

import attrs
import numpy as np

from quillprint.documents import Document
from quillprint.results import NOT_IN_JSON
from quillprint.text_reuse.identity import Record
from quillprint.text_reuse.result import Pair, Passage, covered

# Further digits of a share would only be noise.
_DIGITS = 4


@attrs.frozen(kw_only=True)
class Source:
    """Another text that a text shares passages with."""

    id: str
    # The share of the text's words that are matched in this source.
    share: float
    # In each, `a` is the range in the text, and `b` the range in this source.
    passages: tuple[Passage, ...]
    author: str | None = None
    # Whether it is one of the checked texts, so that either may be the copy.
    peer: bool = False
    # Whether it is by the text's own author. It then counts towards no total and no group.
    same_author: bool = False
    document: Document = attrs.field(repr=False, metadata=NOT_IN_JSON)

    def is_quotation(self, passage: Passage) -> bool:
        """Return whether each text that may be the copy has the passage in quotation marks."""
        return passage.a_quoted and (passage.b_quoted or not self.peer)

    @property
    def is_quoted(self) -> bool:
        """Whether all that is shared is quotation."""
        return bool(self.passages) and all(map(self.is_quotation, self.passages))

    @property
    def kinds(self) -> list[str]:
        """The passages counted by kind, such as "2 verbatim" and "1 quoted"."""
        kinds = ["quoted" if self.is_quotation(p) else p.kind for p in self.passages]
        return [f"{kinds.count(kind)} {kind}" for kind in sorted(set(kinds), reverse=True)]

    @property
    def notes(self) -> list[str]:
        """What a table says beside this source."""
        disguises = dict.fromkeys(trick for p in self.passages for trick in p.disguises)
        return [f"same author ({self.author})"] * self.same_author + list(disguises)


@attrs.frozen
class Borrowing:
    """All that one text shares with others."""

    document: Document
    # The share of its words that are matched in any other author's text. A word counts once.
    share: float
    # The largest share first, and its own author's texts last.
    sources: tuple[Source, ...]
    # The number, from 1, of the checked texts that are linked by shared passages.
    group: int | None


def borrowings(documents: Sequence[Document], pairs: Iterable[Pair]) -> list[Borrowing]:
    """Gather the pairs by checked text. Every text is listed, the largest share first."""
    found: dict[Record, dict[Record, Source]] = {Record.of(text): {} for text in documents}
    for pair in pairs:
        a, b = map(Record.of, pair.documents)
        peer = b in found
        found.setdefault(a, {})[b] = _source(pair, b.document, pair.a_share, pair.passages, peer)
        if peer:
            turned = sorted(map(Passage.turned, pair.passages), key=lambda passage: passage.a)
            found[b].setdefault(a, _source(pair, a.document, pair.b_share, turned, peer))
    groups = _groups(found)
    listed = [
        Borrowing(
            record.document,
            _total(record.document, [s for s in own.values() if not s.same_author]),
            tuple(sorted(own.values(), key=lambda s: (s.same_author, -s.share, s.id))),
            groups.get(record),
        )
        for record, own in found.items()
    ]
    return sorted(listed, key=lambda text: (-text.share, not text.sources, text.document.id))


def _source(
    pair: Pair, other: Document, share: float, passages: Sequence[Passage], peer: bool
) -> Source:
    return Source(
        id=other.id,
        share=round(share, _DIGITS),
        passages=tuple(passages),
        author=other.author,
        peer=peer,
        same_author=pair.same_author,
        document=other,
    )


def _total(document: Document, sources: Sequence[Source]) -> float:
    """Add up the shares. Each is spread over its passages, and where two overlap, one counts."""
    if len(sources) < 2:
        return sum(source.share for source in sources) + 0.0
    density = np.zeros(len(document.text))
    for source in sources:
        length = max(covered(passage.a for passage in source.passages), 1)
        for passage in source.passages:
            stretch = density[slice(*passage.a)]
            np.maximum(stretch, source.share / length, out=stretch)
    # A detector that scores whole documents gives shares without passages.
    total = max(float(density.sum()), *(source.share for source in sources))
    return round(min(total, 1.0), _DIGITS)


def _groups(found: Mapping[Record, Mapping[Record, Source]]) -> dict[Record, int]:
    """Number the sets of texts that shared passages connect, the largest set first."""
    seen: set[Record] = set()
    groups = []
    for first in found:
        members = [] if first in seen else [first]
        seen.add(first)
        for member in members:  # The list grows as the links are followed.
            for other, source in found[member].items():
                if source.peer and not (source.same_author or source.is_quoted or other in seen):
                    seen.add(other)
                    members.append(other)
        if len(members) > 1:
            groups.append(members)
    groups.sort(key=lambda members: (-len(members), min(m.document.id for m in members)))
    return {member: number for number, members in enumerate(groups, 1) for member in members}
