"""What is needed to repeat a run: the command, the recipes, the versions and the texts' hashes."""

import shlex
from collections.abc import Iterable, Sequence

import attrs
import tomli_w

from quillprint.reports.exhibits import Table
from quillprint.results import Result


@attrs.frozen
class Record:
    command: str
    facts: dict[str, str]
    # Each as the TOML file that loads it.
    recipes: list[str]
    inputs: Table


def record_of(results: Sequence[Result], command: Sequence[str], case: str | None = None) -> Record:
    # A search holds its pairs, and an attribution the verification of its winner.
    inner = [part for result in results for part in getattr(result, "pairs", ())]
    inner += filter(None, (getattr(result, "verification", None) for result in results))
    made = [result.provenance for result in (*results, *inner)]
    recipes = {id(provenance.recipe): provenance.recipe for provenance in made}
    facts = {
        "Software": _listed(f"{name} {v}" for p in made for name, v in p.versions.items()),
        "Language": _listed(provenance.language or "not recognised" for provenance in made),
        "Tokenizer": _listed(provenance.tokenizer for provenance in made),
        "Seed": _listed(str(provenance.seed) for provenance in made),
    }
    if case:
        facts["Digest of the case"] = case
    hashes = dict.fromkeys(entry for provenance in made for entry in provenance.inputs.items())
    files = (file for provenance in made for file in provenance.files.values())
    hashes |= dict.fromkeys((f"{file.name} (file)", file.sha256) for file in files)
    caption = (
        "Of each text as it was read, in UTF-8, of the bytes of its file, and of each word list. "
        "A corpus has one hash."
    )
    return Record(
        shlex.join(["quillprint", *command]) if command else "",
        facts if results else {},
        list(dict.fromkeys(tomli_w.dumps(recipe) for recipe in recipes.values())),
        Table(
            "The inputs and their hashes", ("Input", "SHA-256"), list(hashes), caption, None, True
        ),
    )


def _listed(values: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(values))
