"""Means, and ratios to a control, of independent samples."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

# Two samples give one degree of freedom, and an interval so wide that it only misleads.
FEWEST_SAMPLES = 3
CONFIDENCE = 0.95
SIGNIFICANCE = 0.05
# SciPy's Dunnett takes a second for this many groups, and minutes for a plate of 96.
_MOST_FOR_DUNNETT = 20
# Rows have six significant figures, so logarithms closer than this differ only by rounding.
_NO_SPREAD = 1e-7

Interval = tuple[float, float]


@dataclass(frozen=True)
class Ratio:
    """A group's geometric mean over the control's. Without a test, `interval` and `p` are None."""

    value: float
    interval: Interval | None = None
    p: float | None = None


def mean_interval(values: Sequence[float]) -> Interval | None:
    """Student's."""
    if len(values) < FEWEST_SAMPLES:
        return None
    from scipy.special import stdtrit

    error = statistics.stdev(values) / math.sqrt(len(values))
    margin = float(stdtrit(len(values) - 1, (1 + CONFIDENCE) / 2)) * error
    return statistics.fmean(values) - margin, statistics.fmean(values) + margin


def ratios(control: Sequence[float], groups: Sequence[Sequence[float]]) -> list[Ratio]:
    """From logarithms. The p-values and intervals hold for all groups together."""
    found = [Ratio(math.exp(statistics.fmean(logs) - statistics.fmean(control))) for logs in groups]
    tested = {index: logs for index, logs in enumerate(groups) if can_be_tested(logs)}
    if not (tested and can_be_tested(control)):
        return found
    for index, (low, high, p) in zip(tested, _tests(control, list(tested.values())), strict=True):
        interval = math.exp(low), math.exp(high)
        found[index] = Ratio(found[index].value, interval, min(max(float(p), 0.0), 1.0))
    return found


def name_of_test(groups: int) -> str:
    """Of the test that so many groups get."""
    if _gets_dunnett(groups):
        return "Dunnett's test"
    return "Student's t-test" + " with Bonferroni's correction" * (groups > 1)


def _gets_dunnett(groups: int) -> bool:
    return 1 < groups <= _MOST_FOR_DUNNETT


def _tests(
    control: Sequence[float], groups: list[Sequence[float]]
) -> list[tuple[float, float, float]]:
    """For each group, the ends of its difference's interval, and p."""
    from scipy import stats

    count = len(groups)
    if _gets_dunnett(count):
        # SciPy integrates by sampling. With a seed, the same rows always give the same summary.
        test = stats.dunnett(*groups, control=control, rng=0)
        return list(zip(*test.confidence_interval(CONFIDENCE), test.pvalue, strict=True))
    tests = (stats.ttest_ind(group, control) for group in groups)
    level = 1 - (1 - CONFIDENCE) / count
    return [(*test.confidence_interval(level), count * test.pvalue) for test in tests]


def spreads_differ(groups: Sequence[Sequence[float]]) -> bool:
    """Whether Bartlett's test rejects the one spread that the other tests assume."""
    from scipy import stats

    return bool(stats.bartlett(*groups).pvalue < SIGNIFICANCE)


def can_be_tested(logs: Sequence[float]) -> bool:
    """Samples that are all the same are copies, and say nothing of chance."""
    return len(logs) >= FEWEST_SAMPLES and max(logs) - min(logs) > _NO_SPREAD
