"""`python -m quillprint` is the command line."""

from quillprint.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
