"""A row for each participant who has answered: how they did, and why they do not count."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import asdict
from itertools import compress
from statistics import median
from typing import Any

from texture_scale import study as analysis
from texture_scale.errors import StudyError
from texture_scale.study import screening
from texture_scale_app.storage.studies import Design
from texture_scale_app.studies.answers import Collected, Rows

BY_OPERATOR = "left out by the operator"

_COLUMNS = {
    "window": ("images", "median_seconds", "within", "between", "offset", "gain"),
    "pairs": ("median_seconds", "agreement"),
    "blind": ("median_seconds",),
}


def observer_columns(design: Design) -> tuple[str, ...]:
    return ("participant", *_COLUMNS[design], "flag", "answers")


def observer_rows(collected: Collected) -> Rows:
    everyone: dict[str, Rows] = defaultdict(list)
    for answer in collected.answers:
        everyone[answer["participant"]].append(answer)
    judged = {name: own for name, own in everyone.items() if name not in collected.left_out}
    verdicts = _verdicts(collected, judged) if judged else {}
    return [
        dict.fromkeys(observer_columns(collected.study.design))
        | {
            "participant": name,
            "answers": len(own),
            "median_seconds": median(answer["response_ms"] for answer in own) / 1e3,
            "flag": None if name in judged else BY_OPERATOR,
        }
        | verdicts.get(name, {})
        for name, own in everyone.items()
    ]


def window_settings(collected: Collected) -> list["analysis.Setting"]:
    """Those of everyone whom the operator has not left out."""
    return [
        analysis.Setting(
            row["participant"], row["image"], row["size_px_640"], row["response_ms"] / 1e3
        )
        for row in collected.answers
        if row["participant"] not in collected.left_out
    ]


def _verdicts(collected: Collected, answers: dict[str, Rows]) -> dict[str, dict[str, Any]]:
    if collected.study.design == "blind":
        # Ratings of different pictures and sizes cannot be checked against each other.
        too_few = screening.too_few([len(own) for own in answers.values()])
        return {name: {"flag": screening.TOO_FEW} for name in compress(answers, too_few)}
    if collected.study.design == "pairs":
        index = {name: number for number, name in enumerate(collected.estimates)}
        pairs = {
            name: [(index[row["larger"]], index[row["smaller"]]) for row in own]
            for name, own in answers.items()
        }
        choosers = analysis.screen_choosers(len(index), pairs)
        return {name: asdict(chooser) for name, chooser in choosers.items()}
    with suppress(StudyError):  # The results say why there are none.
        observers = analysis.fit_windows(window_settings(collected)).observers
        return {name: asdict(observer) for name, observer in observers.items()}
    return {}
