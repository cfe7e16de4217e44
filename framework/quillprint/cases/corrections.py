"""What a user changed by hand after seeing how the files were read."""

from collections.abc import Iterator, Sequence

import attrs
from attrs.validators import instance_of

from quillprint.documents import Document, Sender

_TEXT_OR_NONE = instance_of((str, type(None)))


@attrs.frozen
class Correction:
    """Leaves out the texts that were read from `file` as `author`'s, or gives them another."""

    file: str = attrs.field(validator=instance_of(str))
    author: str | None = attrs.field(default=None, validator=_TEXT_OR_NONE)
    new_author: str | None = attrs.field(default=None, validator=_TEXT_OR_NONE)
    left_out: bool = attrs.field(default=False, validator=instance_of(bool))

    @property
    def group(self) -> tuple[str, str | None]:
        """The file and the author that it applies to, as `group_of` gives them."""
        return self.file, self.author

    def __str__(self) -> str:
        if self.left_out:
            whose = f" (read as by {self.author})" if self.author else ""
            return f"{self.file}{whose}: the user left it out."
        read_as = f", in place of {self.author}" if self.author else ""
        return f"{self.file}: the user named {self.new_author} as its author{read_as}."


def group_of(document: Document) -> tuple[str, str | None]:
    """Return the file and the author by which a correction names a document."""
    return document.file.name if document.file else document.id, document.author


def corrected(
    documents: Sequence[Document], corrections: Sequence[Correction]
) -> Iterator[Document]:
    by_group = {correction.group: correction for correction in corrections}
    for document in documents:
        if not (correction := by_group.get(group_of(document))):
            yield document
        elif not correction.left_out:
            name = correction.new_author
            yield attrs.evolve(document, author=name, sender=document.sender and Sender(name or ""))
