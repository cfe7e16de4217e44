"""`python -m quillprint` is the command line."""

from quillprint.cli.main import program

if __name__ == "__main__":
    raise SystemExit(program())
