"""Participants, the trials planned for them, and their answers."""

import sqlite3
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import cast

import numpy as np

from texture_scale.errors import TextureScaleError
from texture_scale.types import Indices
from texture_scale_app.storage.database import Database, now
from texture_scale_app.storage.studies import NotFound, Study

_OF_STUDY = "FROM study_participants JOIN study_trials ON participant = id WHERE study = ?"
_PAIR = "image || ' ' || other"
_ANSWERED = "SELECT count(answered_at) FROM study_trials WHERE participant = ?"


class StudyFull(TextureScaleError):
    code = "study_full"


@dataclass(frozen=True)
class Trial:
    image: int
    turns: int
    other: int | None = None
    other_turns: int | None = None
    factor: float | None = None


@dataclass(frozen=True)
class Answer:
    response_ms: int
    x: float | None = None
    y: float | None = None
    size: float | None = None
    choice: int | None = None
    rating: str | None = None


@dataclass(frozen=True)
class Turnout:
    participants: int
    finished: int
    answers: int


def join(database: Database, study: Study, token: str) -> int:
    """The participant with this token, who is added if new."""
    with database.writing() as connection:
        if (known := _find(connection, study, token)) is not None:
            return known
        query = "SELECT count(*) FROM study_participants WHERE study = ?"
        (count,) = connection.execute(query, (study.id,)).fetchone()
        if count >= study.max_participants:
            raise StudyFull("This study has all the participants it needs. Thank you for offering.")
        added = connection.execute(
            "INSERT INTO study_participants (study, number, token) VALUES (?, ?, ?)",
            (study.id, count + 1, token),
        )
        return cast(int, added.lastrowid)


def participant(database: Database, study: Study, token: str) -> int:
    with database.reading() as connection:
        known = _find(connection, study, token)
    if known is None:
        raise NotFound("You have not joined this study. Reload the page to start.")
    return known


def leave_out(database: Database, study: Study, number: int, is_left_out: bool) -> None:
    """Whether the answers of the participant with this number are kept out of the results."""
    query = "UPDATE study_participants SET is_left_out = ? WHERE study = ? AND number = ?"
    with database.writing() as connection:
        # As text, a number too large for SQLite matches nothing instead of overflowing.
        if not connection.execute(query, (is_left_out, study.id, str(number))).rowcount:
            raise NotFound(f"Study {study.id} has no participant P{number}.")


def progress(database: Database, who: int) -> tuple[int, int]:
    """How many of a participant's trials are answered, and how many planned."""
    query = "SELECT count(answered_at), count(*) FROM study_trials WHERE participant = ?"
    with database.reading() as connection:
        answered, planned = connection.execute(query, (who,)).fetchone()
    return answered, planned


def plan(database: Database, who: int, after: int, trials: Sequence[Trial]) -> None:
    """Add trials after position `after`, unless another tab's plan got there first."""
    with database.writing() as connection:
        connection.executemany(
            "INSERT INTO study_trials"
            " (participant, position, planned_at, image, turns, other, other_turns, factor)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            ((who, n, now(), *astuple(trial)) for n, trial in enumerate(trials, after + 1)),
        )


def trial(database: Database, who: int, position: int) -> Trial:
    query = (
        "SELECT image, turns, other, other_turns, factor FROM study_trials"
        " WHERE participant = ? AND position = ?"
    )
    with database.reading() as connection:
        row = connection.execute(query, (who, position)).fetchone()
    if row is None:
        raise NotFound("There is no such trial. Reload the page to continue.")
    return Trial(*row)


def record(database: Database, who: int, position: int, answer: Answer) -> bool:
    """Store the answer to the participant's current trial. False if it has one already."""
    with database.writing() as connection:
        (answered,) = connection.execute(_ANSWERED, (who,)).fetchone()
        if position <= answered:
            return False
        stored = (
            position == answered + 1
            and connection.execute(
                "UPDATE study_trials SET answered_at = ?, response_ms = ?, x = ?, y = ?, size = ?,"
                " choice = ?, rating = ? WHERE participant = ? AND position = ?",
                (now(), *astuple(answer), who, position),
            ).rowcount
        )
    if not stored:
        raise NotFound("That trial has not been shown yet. Reload the page to continue.")
    return True


def pairs_so_far(database: Database, study: Study) -> tuple[Indices, Indices]:
    """The (larger, smaller) of everyone who is not left out, and the pairs awaiting an answer."""
    with database.reading() as connection:
        answers = _pairs(
            connection,
            "iif(choice, other, image) || ' ' || iif(choice, image, other)",
            f"{_OF_STUDY} AND choice NOT NULL AND NOT is_left_out",
            study.id,
        )
        # Whoever has been silent for longer has probably left.
        recent = "datetime(planned_at) > datetime('now', '-10 minutes')"
        waiting = f"{_OF_STUDY} AND choice IS NULL AND {recent}"
        return answers, _pairs(connection, _PAIR, waiting, study.id)


def pairs_seen(database: Database, who: int) -> Indices:
    with database.reading() as connection:
        return _pairs(connection, _PAIR, "FROM study_trials WHERE participant = ?", who)


def _pairs(connection: sqlite3.Connection, pair: str, source: str, key: int) -> Indices:
    # In one row, because each row that is fetched waits its turn behind the server's other threads.
    (text,) = connection.execute(f"SELECT group_concat({pair}, ' ') {source}", (key,)).fetchone()
    return np.fromstring(text or "", np.intp, sep=" ").reshape(-1, 2)


def answers(database: Database, study: Study) -> list[sqlite3.Row]:
    """Every answered trial, by participant and position. `number` is the participant's."""
    query = (
        f"SELECT number, is_left_out, study_trials.* {_OF_STUDY} AND answered_at NOT NULL"
        " ORDER BY number, position"
    )
    with database.reading() as connection:
        return connection.execute(query, (study.id,)).fetchall()


def turnout(database: Database, study: Study) -> Turnout:
    query = f"SELECT count(answered_at) {_OF_STUDY} GROUP BY id"
    with database.reading() as connection:
        counts = [count for (count,) in connection.execute(query, (study.id,))]
    return Turnout(len(counts), counts.count(study.trials), sum(counts))


def _find(connection: sqlite3.Connection, study: Study, token: str) -> int | None:
    query = "SELECT id FROM study_participants WHERE study = ? AND token = ?"
    row = connection.execute(query, (study.id, token)).fetchone()
    return int(row[0]) if row else None
