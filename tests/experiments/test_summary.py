"""Means, comparisons and figures, from rows whose answers are known."""

import json
import math
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.experiments.simulation import error_rates, row, simulated_rows
from texture_scale.experiments import summarise
from texture_scale.experiments.groups import UnknownControl, find_control, likely_control

SIZES = [19.0, 20.0, 21.5, 20.5]


def group(name, factor=1.0, **more):
    return [row(name, index, size * factor, **more) for index, size in enumerate(SIZES)]


def windows(name, side_px, pixel_size_um):
    """Rows of `estimate`."""
    return [
        {"file": f"{name}/{index}", "group": name, "jnd": 3.0, "region_size_px": side_px}
        | {"window_px": 4 * size, "feature_length_px": size, "pixel_size_um": pixel_size_um}
        | {"window_um": pixel_size_um and 4 * size * pixel_size_um}
        | {"feature_length_um": pixel_size_um and size * pixel_size_um}
        for index, size in enumerate(SIZES)
    ]


def of(summary, measure, name):
    [found] = [r for r in summary.rows if (r["measure"], r["group"]) == (measure, name)]
    return found


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).findall("{*}text")]


def test_one_group_gets_students_test_on_logarithms():
    summary = summarise(group("exp/treated", 1.09) + group("exp/control"), "control")
    test = stats.ttest_ind(np.log(SIZES) + math.log(1.09), np.log(SIZES))
    found = of(summary, "element_size", "exp/treated")
    expected = [1.09, *np.exp(test.confidence_interval()), test.pvalue, 4]
    names = ("ratio", "ratio_low", "ratio_high", "p", "n")
    assert [found[name] for name in names] == pytest.approx(expected, rel=1e-5)
    assert found["mean"] == pytest.approx(1.09 * stats.gmean(SIZES), rel=1e-5)
    assert summary.sentences == [
        "Element size shows no clear difference between treated and control (+9.0%, 95% interval "
        "−0.3% to +19%; p = 0.056; 4 and 4 images)."
    ]
    assert "Student's t-test" in summary.methods


def test_several_groups_are_corrected_for():
    rows = group("c") + group("a", 1.2) + group("b", 0.95)
    together, alone = summarise(rows, "c"), summarise(rows[:4] + rows[8:], "c")
    assert of(together, "element_size", "b")["p"] > 1.4 * of(alone, "element_size", "b")["p"]
    assert together.sentences[0].startswith("Element size is 20% larger in a than in c (95%")
    assert "Dunnett" in together.methods
    assert together.rows == summarise(rows, "c").rows


def test_a_plate_of_groups_gets_bonferronis_correction():
    rows = group("c") + [row for well in range(95) for row in group(f"w{well}", 1.3)]
    plate, alone = summarise(rows, "c"), summarise(rows[:8], "c")
    assert plate.rows[1]["p"] == pytest.approx(95 * alone.rows[1]["p"], rel=1e-4)
    assert "Bonferroni" in plate.methods


@pytest.mark.parametrize(("samples", "replicates"), [(3, True), (10, False)])
def test_chance_is_taken_for_a_difference_one_time_in_twenty(samples, replicates):
    false_positives, *coverages = error_rates(2, samples, replicates, runs=800)
    assert 0.03 <= false_positives <= 0.07
    assert all(0.93 <= coverage <= 0.97 for coverage in coverages)


def test_planes_count_once_in_a_file_and_files_once_in_a_replicate():
    rows = [
        *(row("g", "stack", size, replicate="m1", z=z) for z, size in enumerate((1, 4, 16))),
        row("g", "single", 16, replicate="m1"),
        row("g", "other", 2, replicate="m2"),
        row("g", "other", 7, replicate="m2", channel="GFP"),
        {"file": "bad", "group": "g", "error_code": "unreadable_image"},
    ]
    summary = summarise(rows)
    assert [(r["channel"], r["n"], r["mean"]) for r in summary.rows] == [
        (None, 2, 4),
        ("GFP", 1, 7),
    ]
    assert summary.notes == ["The summary leaves out 1 row with an error."]


def test_too_few_samples_or_copies_get_no_interval_and_no_test():
    copies = [row("copies", index, 30.0) for index in range(4)]
    summary = summarise(group("c") + group("two", 2)[:2] + copies, "c")
    for name in ("two", "copies"):
        found = of(summary, "element_size", name)
        assert (found["ratio"] > 1, found["p"], found["ratio_low"]) == (True, None, None)
        assert "a test needs 3 different samples" in found["note"]
    assert of(summary, "element_size", "two")["low"] is None


@pytest.mark.parametrize(
    ("side_px", "pixel_size_um", "refused", "words"),
    [
        (512, 0.5, [], ""),
        (1024, 0.25, [], ""),
        (1024, 0.5, ["window"], "fields range from 256 µm to 512 µm"),
        (512, 1.0, ["window"], "field of view"),
        (512, None, ["window", "feature_length"], "only some images have a pixel size"),
    ],
)
def test_only_what_is_comparable_is_compared(side_px, pixel_size_um, refused, words):
    summary = summarise(windows("c", 512, 0.5) + windows("t", side_px, pixel_size_um), "c")
    for measure in ("window", "feature_length"):
        found = of(summary, measure, "t")
        assert (found["ratio"] is None) == (measure in refused)
        assert measure not in refused or words in found["note"]
    assert words in summary.sentences[0]


def test_pixels_of_different_sizes_are_not_compared():
    rows = windows("c", 512, 0.5) + windows("t", 256, 1.0) + windows("unknown", 512, None)
    found = of(summarise(rows, "c"), "feature_length", "t")
    assert (found["unit"], found["ratio"]) == ("px", None)
    assert "range from 500 nm to 1 µm" in found["note"]


@pytest.mark.parametrize(("factor", "said"), [(1.03, False), (1.4, True)])
def test_a_difference_in_sharpness_is_said(factor, said):
    rows = windows("c", 512, None) + windows("t", 512, None)
    for each in rows:
        each["blur_px"] = each["feature_length_px"] / 20 * (factor if each["group"] == "t" else 1)
    summary = summarise(rows, "c")
    assert ("edges are 40% wider in t than in c" in summary.notes[0]) == said
    assert ("sharpness" in summary.sentences[0]) == said


def test_a_movie_is_plotted_against_time_by_group():
    rows = [
        row(name, movie, size * growth**frame, t=frame + 1, time_s=30.0 * frame + movie / 10)
        for name, growth in (("c", 1), ("t", 1.1))
        for movie, size in enumerate(SIZES)
        for frame in range(5)
    ]
    summary = summarise(rows, "c")
    [course] = summary.findings[0].courses
    expected = [stats.gmean(SIZES) * 1.1**frame for frame in range(5)]
    assert [point.mean for point in course.means["t"]] == pytest.approx(expected, rel=2e-3)
    assert all(point.interval for point in course.means["t"])
    shown = texts(summary.figures["element_size.time.svg"])
    assert {"Time (s)", "Element size (µm)", "t (n = 4)", "100"} <= set(shown)


@pytest.mark.parametrize(
    ("column", "name", "title"),
    [("depth_um", "depth", "Depth (µm)"), ("z", "depth", "Slice"), ("page", "page", "Page")],
)
def test_a_stack_is_plotted_against_what_is_known(column, name, title):
    index = "page" if column == "page" else "z"
    rows = [row("g", "a", 20.0 + z, **{index: z, column: z}) for z in (1, 2, 3)]
    assert title in texts(summarise(rows).figures[f"element_size.{name}.svg"])


def test_a_figure_has_round_ticks_in_one_unit_and_keeps_names_as_text():
    svg = summarise(group("<b>&\x1b", 0.001) + group("c", 0.0012), "c").figures["element_size.svg"]
    assert {"Element size (nm)", "20", "22", "26", "<b>&?", "−17%", "n = 4"} <= set(texts(svg))


@pytest.mark.parametrize("extreme", [5e-324, 1e-11, 9e14, 1e308, -1.0, 0, math.nan, math.inf, "x"])
def test_extreme_cells_give_finite_numbers(extreme):
    rows = windows("c", 512, 0.5) + windows("t", 512, 0.5)
    for column in ("jnd", "window_px", "window_um", "pixel_size_um", "region_size_px", "time_s"):
        odd = [each | {"file": "a", "t": t, "time_s": 0} for t, each in enumerate(rows)]
        odd = [*rows, *odd, odd[0] | {column: extreme}, rows[5] | {column: extreme, "file": "b"}]
        summary = summarise(odd, "c")
        json.dumps(summary.rows, allow_nan=False)
        assert not any("nan" in svg or "inf" in svg for svg in summary.figures.values())


def test_rows_may_have_been_through_pandas():
    rows = simulated_rows(np.random.default_rng(0), 2, 4, replicates=True)
    rows += [row("g1", "none", None, channel=None, error_code=None, replicate="m1")]
    assert summarise(pd.DataFrame(rows).to_dict("records"), "g0").rows == summarise(rows, "g0").rows


@pytest.mark.parametrize(
    ("name", "found"),
    [("control", 0), ("./exp/control/", 0), ("Control", 0), ("no_control", 1), ("2", 2)],
)
def test_the_end_of_the_controls_name_is_enough(name, found):
    groups = ["exp/control", "exp/no_control", "exp/day2"]
    assert find_control(name, groups) == groups[found]


def test_a_doubtful_control_is_refused_and_a_likely_one_offered():
    with pytest.raises(UnknownControl, match="could be a/wt or b/wt"):
        find_control("wt", ["a/wt", "b/wt"])
    assert likely_control(["control/growth", "control/WT 1"]) == "control/WT 1"
    assert likely_control(["a", "b"]) == "a"
