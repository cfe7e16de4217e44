"""Reuse detectors."""

from quillprint import hookimpl


@hookimpl
def quillprint_reuse_detectors() -> dict[str, str]:
    return {
        "character-passages": f"{__name__}.character_passages:CharacterPassages",
        "passages": f"{__name__}.passages:Passages",
        "semantic": f"{__name__}.semantic.detector:Semantic",
        "svdplag": f"{__name__}.svdplag:SvdPlag",
    }
