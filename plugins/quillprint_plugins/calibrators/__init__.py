"""Calibrators."""

from quillprint import hookimpl


@hookimpl
def quillprint_calibrators() -> dict[str, str]:
    return {
        "logistic": f"{__name__}.hierarchical:Hierarchical",
        "plain-logistic": f"{__name__}.logistic:Logistic",
        "isotonic": f"{__name__}.isotonic:Isotonic",
        "assignment": f"{__name__}.assignment:Assignment",
    }
