"""A study's results, for the operator's pages and CSV files alike."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any, Literal

from texture_scale import study as analysis
from texture_scale.errors import StudyError
from texture_scale.study.names import some_of
from texture_scale.study.schedule import FACTORS
from texture_scale.tables import csv_text
from texture_scale_app.storage.feedback import RATINGS
from texture_scale_app.studies.answers import Collected, Rows, answer_columns
from texture_scale_app.studies.observers import observer_columns, observer_rows, window_settings

Table = Literal["results", "answers", "observers"]

# Past either size, hundreds of refits would keep the operator waiting for seconds. The fit's
# curvature then gives the errors, and a few simulated studies the deviance check.
_MANY_IMAGES, _MANY_ANSWERS = 100, 2000
_FEW_SIMULATIONS = 12


@dataclass(frozen=True)
class StudyReport:
    """All that the results page shows. Without a `result`, `problem` says why there is none."""

    images: list[str]
    observers: Rows
    result: dict[str, Any] | None = None
    problem: str | None = None


def report(collected: Collected) -> StudyReport:
    images, observers = list(collected.estimates), observer_rows(collected)
    try:
        return StudyReport(images, observers, _result(collected, observers))
    except StudyError as error:
        return StudyReport(images, observers, problem=str(error))


def export(collected: Collected, table: Table) -> tuple[str, list[str]]:
    """One table as CSV text, and the warnings of the analysis behind it."""
    design, observers = collected.study.design, observer_rows(collected)
    if table == "observers":
        return as_csv(observers, observer_columns(design)), []
    if table == "answers":
        flags = {row["participant"]: row["flag"] for row in observers}
        rows = [{**row, "left_out": flags[row["participant"]]} for row in collected.answers]
        return as_csv(rows, (*answer_columns(design), "left_out")), []
    result = _result(collected, observers)
    rows = result["rows"]
    if design == "blind":
        rows = [{"factor": row["factor"], **row["counts"]} for row in rows]
    return as_csv(rows), [warning["message"] for warning in result["warnings"]]


def scale_rows(result: "analysis.PairsResult | analysis.WindowResult") -> Rows:
    """One row for each image. The first four columns are what `texture-scale fit` reads."""
    design = "window" if isinstance(result, analysis.WindowResult) else "pairs"
    return [
        {"image": name, "jnd": scale.jnd, "sd": scale.sd, "design": design, **asdict(scale)}
        for name, scale in result.scales.items()
    ]


def as_csv(rows: Rows, columns: tuple[str, ...] = ()) -> str:
    # Four decimals are far finer than any observer.
    rounded = (
        {key: round(value, 4) if isinstance(value, float) else value for key, value in row.items()}
        for row in rows
    )
    return csv_text(columns or list(rows[0]), rounded)


def _result(collected: Collected, observers: Rows) -> dict[str, Any]:
    """The analysis. Its `rows` are images, or the blind study's factors."""
    study = collected.study
    flagged = {row["participant"]: row["flag"] for row in observers if row["flag"]}
    counted = [row for row in collected.answers if row["participant"] not in flagged]
    if flagged and not counted:
        raise StudyError("Everyone who has answered is left out, so there is no result yet.")
    notes = {}
    if flagged:
        reasons = some_of([f"{name} ({flag})" for name, flag in flagged.items()])
        notes["observers_left_out"] = f"Not counted: {reasons}."
    if study.design == "blind":
        return {"rows": _histograms(counted), "warnings": _warnings(notes)}

    # The window study's own screening needs to see those whom it leaves out.
    result = (
        analysis.fit_windows(window_settings(collected))
        if study.design == "window"
        else _fit_pairs(collected, counted)
    )
    rows = [
        {**row, "estimate_px_640": collected.estimates[row["image"]], **asdict(study.shown)}
        for row in scale_rows(result)
    ]
    notes = notes | {caution.code: caution.message for caution in result.warnings} | notes
    if missing := [name for name in collected.estimates if name not in result.scales]:
        notes["unrated_images"] = f"No usable answer yet, and so no result, for {some_of(missing)}."
    return {**result.to_dict(), "rows": rows, "warnings": _warnings(notes)}


def _fit_pairs(collected: Collected, answers: Rows) -> "analysis.PairsResult":
    pairs = [(answer["larger"], answer["smaller"]) for answer in answers]
    if collected.study.images > _MANY_IMAGES or len(pairs) > _MANY_ANSWERS:
        result = analysis.fit_pairs(pairs, bootstraps=None, simulations=_FEW_SIMULATIONS)
    else:
        result = analysis.fit_pairs(pairs)
    source = f"the estimates of {collected.study.model_version}"
    return analysis.anchor(result, {n: collected.estimates[n] for n in result.scales}, source)


def _histograms(answers: Rows) -> Rows:
    """The blind study's count of each rating, for each factor."""
    counts = Counter((answer["factor"], answer["rating"]) for answer in answers)
    return [
        {"factor": factor, "counts": {rating: counts[factor, rating] for rating in RATINGS}}
        for factor in FACTORS
    ]


def _warnings(notes: dict[str, str]) -> Rows:
    return [{"code": code, "message": message} for code, message in notes.items()]
