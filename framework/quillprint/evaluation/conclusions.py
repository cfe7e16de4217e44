"""Conclusions from comparing several runs, worded once for the terminal and the report."""

from collections.abc import Callable, Sequence

from quillprint.evaluation.result import Evaluation, label_of


def families(results: Sequence[Evaluation]) -> list[list[Evaluation]]:
    """Group the results that were compared with one another."""
    groups: dict[tuple[str, str], list[Evaluation]] = {}
    for result in results:
        groups.setdefault((result.task, _design_of(result)), []).append(result)
    return list(groups.values())


def winner_of(family: Sequence[Evaluation]) -> Evaluation | None:
    """Return the run that is ahead of every other beyond chance, if there is one."""
    level = [r for r in family if not (r.against_best and r.against_best.beyond_chance)]
    first = level[0].against_best if len(level) == 1 < len(family) else None
    return level[0] if first and first.is_best and first.runs == len(family) else None


def conclusion(family: Sequence[Evaluation], name_of: Callable[[str], str] = str) -> str:
    """Say whether one of these runs wins. `name_of` spells out the name of a metric."""
    metric, count = family[0].main_metric, len(family)
    name, design = name_of(metric), _design_of(family[0])
    tests = [r.against_best.beyond_chance if r.against_best else None for r in family]
    if winner := winner_of(family):
        text = (
            f"“{winner.short_label}” has the highest {name}, {winner.metrics[metric]:.3f}, and "
            f"leads {'the other run' if count == 2 else 'every other run'} beyond chance."
        )
    elif behind := tests.count(True):
        text = (
            f"No single winner: {count - behind} of {count} runs cannot be told apart from the "
            f"highest {name}. {behind} {'is' if behind == 1 else 'are'} behind it beyond chance."
        )
    elif tests.count(False) == count - 1:
        text = f"No winner: every difference from the highest {name} may be chance."
    else:
        text = (
            f"No winner: the differences in {name} cannot be tested. That needs the same "
            "trials, from enough independent works or authors."
        )
    return f"With {design}: {text}" if design else text


def _design_of(result: Evaluation) -> str:
    return label_of("", result.against_best.among).strip() if result.against_best else ""
