"""A sweep for a paper.

20 sizes of word list (100 to 2,000) by four Deltas by two text lengths on authors/en: 160 runs of
5 folds, in one process. The peer is the same loop over bitig, in which the four Deltas share their
counts. It gives accuracies alone, where quillprint also guards each text and gives intervals and
tests. The peer is timed on three of the sizes, and all but its start-up is scaled to twenty.
"""

from benchmarks.harness import Row, Run, speed

SIZES, SAMPLE, LENGTHS = range(100, 2001, 100), (100, 1000, 2000), "500,1000"


def measure_speed(bench):
    folder = bench.data / "authors" / "en"
    ours = bench.quillprint(
        *("evaluate", folder, "--recipe", "cosine-delta", "--jobs", 1, "--json"),
        *("--sweep", f"attributor.features.top={','.join(map(str, SIZES))}"),
        *("--sweep", "similarity=burrows,cosine,eder,quadratic", "--sweep", f"words={LENGTHS}"),
        once=True,
    )
    start = bench.peer("bitig_sweep.py", folder, "", LENGTHS)
    sample = bench.peer("bitig_sweep.py", folder, ",".join(map(str, SAMPLE)), LENGTHS)
    seconds, cpu_seconds = (
        fixed + (whole - fixed) * len(SIZES) / len(SAMPLE)
        for fixed, whole in (
            (start.seconds, sample.seconds),
            (start.cpu_seconds, sample.cpu_seconds),
        )
    )
    yield speed("160 runs", ours, Run(seconds, cpu_seconds, 0, ""), "bitig", "5×")
    own = [
        line["metrics"]["accuracy"]
        for line in ours.lines
        if line["settings"]["attributor.features.top"] in SAMPLE
    ]
    theirs = [line[-1] for line in sample.lines]
    means = (f"{sum(values) / len(values):.3f}" for values in (own, theirs))
    yield Row("the 24 runs that both made", "mean accuracy", *means)
