"""Single files that are compressed with gzip (RFC 1952)."""

import gzip
import io
import zlib
from collections.abc import Iterator

import attrs

from quillprint import InputError
from quillprint.reading.source import Packed, Reader, Source, suffix_of
from quillprint_plugins.readers import limits

_TAR_MARK, _TAR_MARK_PLACE = b"ustar", 257


@attrs.frozen
class Gzip(Reader):
    """A compressed file such as `corpus.jsonl.gz`, in the format that the rest of its name says."""

    def read(self, source: Source) -> Iterator[Packed]:
        try:
            with gzip.GzipFile(fileobj=io.BytesIO(source.data)) as stream:
                data = stream.read(limits.MOST_UNPACKED_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(
                f"{source.name}: not a readable gzip file: it is cut short or in another format."
            ) from error
        limits.check_unpacked_size(source.name, len(data))
        if data.startswith(_TAR_MARK, _TAR_MARK_PLACE):
            raise InputError(f"{source.name}: this is a tar archive. Unpack it first.")
        suffix = suffix_of(source.name.lower().removesuffix(".gz"))
        yield Packed(Source(source.name, data, source.encoding), suffix=suffix)
