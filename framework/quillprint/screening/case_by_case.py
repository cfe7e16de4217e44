"""Scoring a class with a verifier that takes one case at a time."""

from collections.abc import Iterator, Sequence

import numpy as np

from quillprint.verification.portfolios import ClassScores, OwnScore, Portfolio
from quillprint.verification.verifier import Case, Score, Verifier

# Each student's earlier work also meets so many classmates' texts, to show what outsiders score.
_OUTSIDERS = 2


def score_case_by_case(verifier: Verifier, portfolios: Sequence[Portfolio]) -> ClassScores:
    """Fit on all the earlier work, and leave each case's students out of it."""
    students = [portfolio for portfolio in portfolios if portfolio.earlier]
    scorer = verifier.fit([text for student in students for text in student.earlier])
    bounds = np.cumsum([0, *(len(student.earlier) for student in students)]).tolist()
    places = list(map(frozenset, map(range, bounds, bounds[1:])))

    def scored(cases: Sequence[Case]) -> Iterator[tuple[Case, Score | None]]:
        for case, score in zip(cases, scorer.score(cases) if cases else (), strict=True):
            yield case, score if isinstance(score, Score) else None

    new, trials, outsiders = [], [], []
    for number, (student, own) in enumerate(zip(students, places, strict=True)):
        known = student.earlier
        new += [Case(text, known, own) for text in student.new]
        if len(known) > 1:
            trials += [Case(t, known[:n] + known[n + 1 :], own) for n, t in enumerate(known)]
        for other in range(number - min(_OUTSIDERS, len(students) - 1), number):
            text = (students[other].new or students[other].earlier)[0]
            outsiders.append(Case(text, known, own | places[other]))

    values = [score.value for _, score in scored(outsiders) if score]
    if len(values) < 2 or not np.ptp(values):
        return ClassScores([None] * len(new), [])
    mean, deviation = float(np.mean(values)), float(np.std(values))

    def standardised(cases: Sequence[Case]) -> list[OwnScore | None]:
        return [
            OwnScore((score.value - mean) / deviation, case.lengths, score.details)
            if score
            else None
            for case, score in scored(cases)
        ]

    return ClassScores(standardised(new), list(filter(None, standardised(trials))))
