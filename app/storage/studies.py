"""Studies and their images."""

import secrets
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from typing import Literal

from texture_scale.errors import TextureScaleError
from texture_scale_app.storage.database import Database, now

Design = Literal["window", "pairs", "blind"]

_SELECT = """
    SELECT *,
        (SELECT count(*) FROM study_images WHERE study = studies.id) AS images,
        (SELECT count(*) FROM study_participants WHERE study = studies.id) AS participants
    FROM studies
"""


class NotFound(TextureScaleError):
    """No such study, participant or trial."""

    code = "not_found"


@dataclass(frozen=True)
class Shown:
    """What a study shows of each file: the options of every measure, or None for the default."""

    page: int | None = None
    region: str | None = None
    specimen: str | None = None
    colour: str | None = None


@dataclass(frozen=True)
class Study:
    id: int
    link: str
    title: str
    design: Design
    created_at: str
    is_open: bool
    trials: int
    max_participants: int
    model_version: str
    images: int
    participants: int
    shown: Shown

    @property
    def is_full(self) -> bool:
        """Whether only those who have started can still answer."""
        return self.participants >= self.max_participants


@dataclass(frozen=True)
class StudyImage:
    name: str
    estimate_px_640: float
    frame: bytes


def create(
    database: Database,
    images: Sequence[StudyImage],
    *,
    title: str,
    design: Design,
    trials: int,
    max_participants: int,
    shown: Shown,
    model_version: str,
) -> Study:
    link = secrets.token_hex(16)
    row = {
        "link": link,
        "title": title,
        "design": design,
        "created_at": now(),
        "is_open": True,
        "trials": trials,
        "max_participants": max_participants,
        "model_version": model_version,
        **asdict(shown),
    }
    with database.writing() as connection:
        study = connection.execute(
            f"INSERT INTO studies ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})",
            tuple(row.values()),
        ).lastrowid
        connection.executemany(
            "INSERT INTO study_images VALUES (?, ?, ?, ?, ?)",
            ((study, n, i.name, i.estimate_px_640, i.frame) for n, i in enumerate(images)),
        )
    return by_link(database, link)


def every(database: Database) -> list[Study]:
    """All studies, oldest first."""
    return _select(database, "ORDER BY id")


def by_id(database: Database, study: int) -> Study:
    # As text, a number too large for SQLite matches nothing instead of overflowing.
    if found := _select(database, "WHERE id = ?", str(study)):
        return found[0]
    raise NotFound(f"There is no study {study}. `texture-scale study list` shows them all.")


def by_link(database: Database, link: str) -> Study:
    if found := _select(database, "WHERE link = ?", link):
        return found[0]
    raise NotFound(
        "No study has this link. It may have been deleted, or the link may be incomplete. "
        "Check it with whoever sent it."
    )


def update(database: Database, study: Study) -> None:
    """Store the two things that can change: whether it is open, and to how many."""
    with database.writing() as connection:
        connection.execute(
            "UPDATE studies SET is_open = ?, max_participants = ? WHERE id = ?",
            (study.is_open, study.max_participants, study.id),
        )


def delete(database: Database, study: Study) -> None:
    with database.writing() as connection:
        connection.execute("PRAGMA secure_delete=ON")
        connection.execute("DELETE FROM studies WHERE id = ?", (study.id,))


def estimates(database: Database, study: Study) -> dict[str, float]:
    """Each image's name and the model's window in the 640 frame, in the images' order."""
    query = "SELECT name, estimate_px_640 FROM study_images WHERE study = ? ORDER BY number"
    with database.reading() as connection:
        return dict(connection.execute(query, (study.id,)))


def image(database: Database, study: Study, number: int) -> StudyImage:
    query = "SELECT name, estimate_px_640, frame FROM study_images WHERE study = ? AND number = ?"
    with database.reading() as connection:
        row = connection.execute(query, (study.id, number)).fetchone()
    if row is None:
        raise NotFound("The study has no such image.")
    return StudyImage(*row)


def _select(database: Database, clause: str, *values: str) -> list[Study]:
    with database.reading() as connection:
        rows = [dict(row) for row in connection.execute(f"{_SELECT} {clause}", values)]
    for row in rows:
        row["shown"] = Shown(*(row.pop(field.name) for field in fields(Shown)))
    return [Study(**row) for row in rows]
