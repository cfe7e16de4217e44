"""The bytes with which the files of some formats begin."""

ZIP = b"PK\x03\x04"
GZIP = b"\x1f\x8b\x08"
# Office keeps its old formats, Outlook's messages and password-protected files in this container.
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
