"""A study's answers, read from the database as rows that name their images."""

from dataclasses import dataclass
from typing import Any

from texture_scale.study.stimuli import upright_corner
from texture_scale_app.storage import studies, trials
from texture_scale_app.storage.database import Database
from texture_scale_app.storage.studies import Design, Study

Rows = list[dict[str, Any]]

_COLUMNS = {
    "window": ("image", "rotation_deg", "size_px_640", "x_px_640", "y_px_640"),
    "pairs": ("larger", "smaller", "chosen", "first_rotation_deg", "second_rotation_deg"),
    "blind": ("image", "rotation_deg", "factor", "shown_px_640", "rating"),
}


@dataclass(frozen=True)
class Collected:
    """A snapshot of one study. `left_out` names the participants whom the operator left out."""

    study: Study
    estimates: dict[str, float]
    answers: Rows
    left_out: set[str]


def answer_columns(design: Design) -> tuple[str, ...]:
    return ("participant", "trial", *_COLUMNS[design], "response_ms", "answered_at")


def collect(database: Database, study: Study) -> Collected:
    estimates = studies.estimates(database, study)
    names, columns = list(estimates), answer_columns(study.design)
    rows, left_out = [], set()
    for trial in trials.answers(database, study):
        name, turns = names[trial["image"]], trial["turns"]
        values: tuple[object, ...]
        if study.design == "window":
            corner = upright_corner(trial["x"], trial["y"], trial["size"], turns)
            values = (name, 90 * turns, trial["size"], *corner)
        elif study.design == "pairs":
            shown, choice = (name, names[trial["other"]]), trial["choice"]
            rotations = (90 * turns, 90 * trial["other_turns"])
            values = (shown[choice], shown[1 - choice], ("first", "second")[choice], *rotations)
        else:
            factor = trial["factor"]
            values = (name, 90 * turns, factor, factor * estimates[name], trial["rating"])
        participant = f"P{trial['number']}"
        if trial["is_left_out"]:
            left_out.add(participant)
        whole = (
            participant,
            trial["position"],
            *values,
            trial["response_ms"],
            trial["answered_at"],
        )
        rows.append(dict(zip(columns, whole, strict=True)))
    return Collected(study, estimates, rows, left_out)
