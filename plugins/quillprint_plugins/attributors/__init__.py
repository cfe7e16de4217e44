"""Attributors."""

from quillprint import hookimpl


@hookimpl
def quillprint_attributors() -> dict[str, str]:
    return {
        "kernel-ridge": f"{__name__}.kernel_ridge:KernelRidge",
        "delta": f"{__name__}.delta:Delta",
        "classifier": f"{__name__}.classifier:Classifier",
        "marusenko": f"{__name__}.marusenko:Marusenko",
    }
