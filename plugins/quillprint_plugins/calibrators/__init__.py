"""Calibrators."""

from quillprint import hookimpl


@hookimpl
def quillprint_calibrators() -> dict[str, str]:
    return {
        "cautious": f"{__name__}.cautious:Cautious",
        "logistic": f"{__name__}.logistic:Logistic",
        "isotonic": f"{__name__}.isotonic:Isotonic",
    }
