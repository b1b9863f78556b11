"""A study's analysis. Workers read the answers themselves, since there can be many."""

from pathlib import Path

from texture_scale_app.storage.database import Database
from texture_scale_app.storage.studies import Study
from texture_scale_app.studies import reports
from texture_scale_app.studies.answers import collect


def report(database: Path, study: Study) -> reports.StudyReport:
    return reports.report(collect(Database(database), study))


def export(database: Path, study: Study, table: reports.Table) -> str:
    return reports.export(collect(Database(database), study), table)[0]
