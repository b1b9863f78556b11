"""One measure in one channel: each group's mean, and its ratio to the control."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from texture_scale.experiments.averaging import Course, courses, grouped, sample_values
from texture_scale.experiments.comparable import obstacle
from texture_scale.experiments.inference import (
    FEWEST_SAMPLES,
    Interval,
    Ratio,
    mean_interval,
    ratios,
    spreads_differ,
)
from texture_scale.experiments.measures import Measure, Quantity, Row
from texture_scale.experiments.rows import label


@dataclass(frozen=True)
class GroupMean:
    """`values` has one entry for each sample. `untested` says why a test is missing."""

    group: str
    values: list[float]
    mean: float
    interval: Interval | None
    ratio: Ratio | None
    untested: str | None


@dataclass(frozen=True)
class Finding:
    """`obstacle` says why not all rows are comparable. `lacking` counts those without a value."""

    quantity: Quantity
    channel: str
    groups: list[GroupMean]
    courses: list[Course]
    obstacle: str | None
    lacking: dict[str, int]
    spreads_differ: bool

    @property
    def title(self) -> str:
        return self.quantity.measure.title + (f" in channel {self.channel}" if self.channel else "")


def find(
    measure: Measure, channel: str, rows: Sequence[Row], control: str | None
) -> Finding | None:
    """None unless half the rows of some group have the measure. The control comes first."""
    quantity = Quantity.fitting(measure, rows)
    everything = grouped(rows, lambda row: label(row, "group"))
    groups = {
        group: having
        for group in sorted(everything, key=lambda group: group != control)
        if (having := [row for row in everything[group] if quantity.of(row) is not None])
    }
    if not any(2 * len(own) >= len(everything[group]) for group, own in groups.items()):
        return None
    values = {group: sample_values(quantity, own) for group, own in groups.items()}

    untested: dict[str, str | None] = {}
    if control is not None and measure.geometric:
        untested = {
            group: obstacle(quantity, own + groups[control])
            if control in groups
            else "the control has no value"
            for group, own in groups.items()
            if group != control
        }
    compared = [group for group, reason in untested.items() if reason is None]
    found: dict[str, Ratio] = {}
    tested = []
    if control is not None and compared:
        found = dict(
            zip(compared, ratios(values[control], [values[g] for g in compared]), strict=True)
        )
        tested = [values[g] for g in compared if found[g].interval]
        tested += [values[control]] if tested else []
    for group, ratio in found.items():
        if ratio.interval is None:
            untested[group] = f"a test needs {FEWEST_SAMPLES} different samples in each group"

    def mean(group: str) -> GroupMean:
        back, own = quantity.natural, values[group]
        ends = mean_interval(own)
        return GroupMean(
            group,
            [back(value) for value in own],
            back(fmean(own)),
            ends and (back(ends[0]), back(ends[1])),
            found.get(group),
            untested.get(group),
        )

    having = [row for own in groups.values() for row in own]
    return Finding(
        quantity,
        channel,
        [mean(group) for group in groups],
        courses(quantity, groups),
        obstacle(quantity, having),
        {g: n for g, own in everything.items() if (n := len(own) - len(groups.get(g, ())))},
        bool(tested) and spreads_differ(tested),
    )
