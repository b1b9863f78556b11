"""What an experiment's rows say: means, ratios to a control, and the doubts about them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from texture_scale.experiments import figures, prose
from texture_scale.experiments.averaging import AXES, grouped
from texture_scale.experiments.comparable import SIDE_COLUMNS
from texture_scale.experiments.design import Design
from texture_scale.experiments.findings import Finding, GroupMean, find
from texture_scale.experiments.groups import find_control, short_names
from texture_scale.experiments.inference import SIGNIFICANCE
from texture_scale.experiments.measures import BLUR, MEASURES, Row, measures_of
from texture_scale.experiments.rows import FlatRow, label, number, rounded
from texture_scale.image.arithmetic import default_arithmetic

SUMMARY_COLUMNS = (
    *("group", "channel", "measure", "unit", "n", "mean", "low", "high"),
    *("control", "ratio", "ratio_low", "ratio_high", "p", "note"),
)
# All that a summary reads of a row.
READ_COLUMNS = (
    *("file", "group", "replicate", "series", "channel", "error_code"),
    *("pixel_size_um", "method", "model_version", *SIDE_COLUMNS),
    *(column for columns in AXES.values() for column in columns),
    *dict.fromkeys(c for own in (*MEASURES.values(), [BLUR]) for m in own for c in m.columns),
)
# Ratios of blur that count as a difference in focus: if a test confirms it, and even if none can.
_SOME_BLUR, _MUCH_BLUR = 1.1, 1.3


@dataclass(frozen=True)
class Summary:
    """Each measure's mean in each group and channel, with its ratio to the control."""

    design: Design
    findings: list[Finding]

    @property
    def rows(self) -> list[FlatRow]:
        """A row for each group and measure."""
        return [self._row(finding, mean) for finding in self.findings for mean in finding.groups]

    @property
    def sentences(self) -> list[str]:
        """Each comparison with the control, in words."""
        return [text for finding in self.findings for text in prose.sentences(self.design, finding)]

    @property
    def notes(self) -> list[str]:
        """Doubts about the experiment as a whole."""
        return prose.notes(self.design)

    @property
    def methods(self) -> str:
        """A paragraph for a paper."""
        return prose.methods(self.design, self.findings)

    @cached_property
    def figures(self) -> dict[str, str]:
        """SVG text by file name."""
        return {
            name: svg
            for finding in self.findings
            for name, svg in figures.figures_of(self.design, finding).items()
        }

    def _repr_svg_(self) -> str | None:
        return next(iter(self.figures.values()), None)

    def _row(self, finding: Finding, mean: GroupMean) -> FlatRow:
        ratio, quantity, nothing = mean.ratio, finding.quantity, (None, None)
        cells = (
            *(mean.group, finding.channel or None, quantity.measure.name, quantity.unit or None),
            *(len(mean.values), mean.mean, *(mean.interval or nothing)),
            self.design.control,
            *((ratio.value, *(ratio.interval or nothing), ratio.p) if ratio else nothing * 2),
            prose.reservation(self.design, finding, mean),
        )
        return dict(zip(SUMMARY_COLUMNS, map(rounded, cells), strict=True))


@default_arithmetic
def summarise(rows: Iterable[Row], control: str | None = None) -> Summary:
    """Average the rows of `measure` by group, and compare each group with `control`.

    The end of the control's name is enough. Each replicate is one sample, or else each file.
    """
    rows = list(rows)
    groups = dict.fromkeys(label(row, "group") for row in rows)
    control = None if control is None else find_control(control, groups)
    good = [row for row in rows if not label(row, "error_code")]
    channels = grouped(good, lambda row: label(row, "channel"))
    findings = [
        finding
        for measure in (measures_of(good[0]) if good else ())
        for channel, own in channels.items()
        if (finding := find(measure, channel, own, control))
    ]
    design = Design(
        names=short_names(groups),
        control=control,
        failed=len(rows) - len(good),
        files=len({label(row, "file") for row in good}),
        rows=len(good),
        replicated=sum(bool(label(row, "replicate")) for row in good),
        calibrated=any(number(row, "pixel_size_um") for row in good),
        models=sorted({label(row, "model_version") for row in good} - {""}),
        unlike_in_focus={c: _unlike_in_focus(own, control) for c, own in channels.items()},
    )
    return Summary(design, findings)


def _unlike_in_focus(rows: Sequence[Row], control: str | None) -> list[tuple[str, str, float]]:
    reference = label(rows[0], "group") if control is None else control
    blur = find(BLUR, "", rows, reference)
    found = []
    for mean in blur.groups if blur else ():
        if ratio := mean.ratio:
            confirmed = ratio.p is not None and ratio.p < SIGNIFICANCE
            factor = max(ratio.value, 1 / ratio.value)
            if factor >= (_SOME_BLUR if confirmed else _MUCH_BLUR):
                pair = (mean.group, reference) if ratio.value > 1 else (reference, mean.group)
                found.append((*pair, factor))
    return found
