"""`python -m quillprint.testing PLUGIN`."""

import argparse
import sys

from quillprint.testing import ContractError, check_plugin


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m quillprint.testing",
        description="Check every component and recipe of an installed plugin.",
    )
    parser.add_argument("plugin", help="the name of its entry point")
    try:
        checked = check_plugin(parser.parse_args().plugin)
    except ContractError as error:
        print(error, file=sys.stderr)
        return 1
    print("\n".join(f"ok  {name}" for name in checked))
    return 0


if __name__ == "__main__":
    sys.exit(main())
