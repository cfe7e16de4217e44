"""Tuning a process that is quillprint's own: the command line's, or a worker's."""

import gc
import sys
from importlib import import_module
from importlib.util import LazyLoader, find_spec, module_from_spec


def collect_seldom() -> None:
    """Imports and results make many objects and few cycles; collecting costs a tenth of a run."""
    gc.set_threshold(200_000)


def defer_numpys_tools() -> None:
    """SciPy copies all of NumPy's names as it is imported, which would load these for nothing."""
    numpy = import_module("numpy")
    for name in ("f2py", "testing"):
        spec = find_spec(f"numpy.{name}")
        if spec and spec.loader and spec.name not in sys.modules:
            spec.loader = LazyLoader(spec.loader)
            module = sys.modules[spec.name] = module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(numpy, name, module)
