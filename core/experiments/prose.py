"""An experiment's result in words."""

from collections.abc import Sequence
from importlib.metadata import version

from texture_scale.experiments.design import Design
from texture_scale.experiments.findings import Finding, GroupMean
from texture_scale.experiments.inference import SIGNIFICANCE, Ratio, name_of_test
from texture_scale.experiments.measures import Quantity

# Below this, SciPy's sampling no longer gives the first digit of Dunnett's p.
_SMALLEST_P = 0.001


def mean_texts(quantity: Quantity, mean: GroupMean) -> tuple[str, str]:
    """The value, and its interval if it has one."""
    return quantity.text(mean.mean), quantity.text(*mean.interval) if mean.interval else ""


def change_texts(ratio: Ratio | None) -> tuple[str, str, str]:
    """The change, its interval and its p-value, each if there is one."""
    if ratio is None:
        return "", "", ""
    interval = " to ".join(map(percent, ratio.interval or ()))
    return percent(ratio.value), interval, "" if ratio.p is None else p_text(ratio.p)


def percent(ratio: float) -> str:
    """A ratio as a signed change."""
    change = 100 * (ratio - 1)
    return f"{change:+,.{1 if abs(change) < 9.95 else 0}f}%".replace("-", "−")


def p_text(p: float) -> str:
    if p < _SMALLEST_P:
        return f"p < {_SMALLEST_P}"
    # Just under the threshold, two digits would round up to it.
    return f"p = {p:.4f}" if 0.99 * SIGNIFICANCE < p < SIGNIFICANCE else f"p = {p:#.2g}"


def sentences(design: Design, finding: Finding) -> list[str]:
    """One for each group that is, or cannot be, compared with the control."""
    return [_sentence(design, finding, m) for m in finding.groups if m.ratio or m.untested]


def reservation(design: Design, finding: Finding, mean: GroupMean) -> str | None:
    """What a reader of one group's numbers must know."""
    if mean.untested:
        return f"{'Not tested' if mean.ratio else 'Not compared'}: {mean.untested}."
    unlike = any(mean.group in pair for pair in design.unlike_in_focus[finding.channel])
    if mean.ratio and unlike and finding.quantity.measure.follows_focus:
        return "These groups differ in sharpness, which alone changes this measure."
    return None


def doubts(design: Design, finding: Finding) -> list[str]:
    """About one measure, where its sentences do not already say it."""
    found = []
    if finding.obstacle and not any(mean.untested for mean in finding.groups):
        found.append(f"{finding.title} is not comparable across these images: {finding.obstacle}.")
    if finding.lacking:
        where = (f"{_count(n, 'row')} of {design.names[g]}" for g, n in finding.lacking.items())
        found.append(f"{finding.title} was not found in {', '.join(where)}.")
    if finding.spreads_differ:
        found.append(
            f"{finding.title} varies more in some groups than in others. The test assumes one "
            "spread, so look for an odd image, and trust p less, above all if groups differ in n."
        )
    return found


def notes(design: Design) -> list[str]:
    found = []
    for channel, pairs in design.unlike_in_focus.items():
        found += [
            f"The groups differ in sharpness{channel and f' in channel {channel}'}: edges are "
            f"{factor - 1:.0%} wider in {design.names[blurred]} than in {design.names[sharp]}. "
            "Check the focus. Element size barely follows it, but the other measures do."
            for blurred, sharp, factor in pairs
        ]
    if design.failed:
        found.append(f"The summary leaves out {_count(design.failed, 'row')} with an error.")
    if 0 < design.replicated < design.rows:
        found.append("Some images name no replicate, so each of those counts as a sample itself.")
    if design.control is not None and design.rows and not design.calibrated:
        found.append("No image has a pixel size, so the comparison assumes one magnification.")
    return found


def methods(design: Design, findings: Sequence[Finding]) -> str:
    measures = dict.fromkeys(finding.quantity.measure for finding in findings)
    models = f" (window model {', '.join(design.models)})" if design.models else ""
    said = [
        f"We measured {_count(design.files, 'image')} with texture-scale "
        f"{version('texture-scale')}{models}.",
        *(f"{measure.title} is {measure.definition}." for measure in measures),
    ]
    if design.rows > design.files:
        said.append("The planes or tiles of an image were averaged first, within each channel.")
    if design.replicated:
        said.append("The images of a replicate were averaged, and each replicate was one sample.")
    else:
        said.append("Each image was one sample.")
    plain = " and ".join(m.title.lower() for m in measures if not m.geometric)
    said.append(
        f"Group means are geometric{plain and f' (arithmetic for {plain})'}, "
        "with Student's 95% confidence intervals."
    )
    tested = max(
        (sum(bool(m.ratio and m.ratio.interval) for m in f.groups) for f in findings), default=0
    )
    if design.control is not None and tested:
        corrected = "corrected for the number of groups, but " if tested > 1 else ""
        said.append(
            f"Groups were compared with {design.names[design.control]} by {name_of_test(tested)} "
            f"on the logarithms, two-sided and unpaired (SciPy {version('scipy')}). The p-values "
            f"and 95% intervals of ratios are {corrected}not corrected for the number of measures."
        )
    return " ".join(said)


def _sentence(design: Design, finding: Finding, mean: GroupMean) -> str:
    assert design.control is not None
    group, control, ratio = design.names[mean.group], design.names[design.control], mean.ratio
    if ratio is None:
        return f"{finding.title} is not compared between {group} and {control}: {mean.untested}."
    counts = f"{len(mean.values)} and {_count(len(finding.groups[0].values), design.sample)}"
    more, less = ("larger", "smaller") if finding.quantity.unit else ("higher", "lower")
    change = f"{percent(ratio.value)[1:]} {more if ratio.value >= 1 else less}"
    claim = f"{finding.title} is {change} in {group} than in {control}"
    if ratio.interval is None or ratio.p is None:
        return f"{claim} ({counts}), which may be chance: {mean.untested}."
    _, interval, p = change_texts(ratio)
    evidence = f"95% interval {interval}; {p}; {counts}"
    if ratio.p >= SIGNIFICANCE:
        claim = f"{finding.title} shows no clear difference between {group} and {control}"
        evidence = f"{percent(ratio.value)}, {evidence}"
    return " ".join(filter(None, [f"{claim} ({evidence}).", reservation(design, finding, mean)]))


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
