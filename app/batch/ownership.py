"""Which files a run may write. It replaces only what it wrote itself and nobody has changed."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from texture_scale.experiments.recipe import Recipe
from texture_scale_app.batch.journal import Journal
from texture_scale_app.batch.options import Options
from texture_scale_app.batch.plan import Step, absolute
from texture_scale_app.batch.work import Outcome, digest
from texture_scale_app.outputs import START_AFRESH, OutputConflict, replacing, write, writing

_MOVE_IT = (
    "Rename it and run this again, which keeps the work done so far, "
    "or add --overwrite to replace it."
)


class Ownership:
    """Without --output there is no journal, and every file that exists is another's."""

    def __init__(self, options: Options, journal: Journal | None) -> None:
        self._options, self._journal = options, journal
        self._continues = False

    def begin(
        self, recipe: Recipe, files: set[str], documents: Iterable[Path], pictures: Iterable[Path]
    ) -> None:
        """Refuse, before anything is written, a run that would destroy one of its outputs."""
        options, journal = self._options, self._journal
        settings = _settings(options, recipe)
        if journal and options.output and not options.overwrite and _has_content(options.output):
            self._continues = True
            self._check_rows(journal, options.output, settings, files)
        for path in documents:
            self._check(path)
        for path in pictures:
            # One that was drawn on is left alone if its turn comes, and needs no refusal now.
            if not (journal and journal.has_written(path)):
                self._check(path)
        if journal:
            same = journal.settings == settings and not options.overwrite
            journal.begin(settings, files if same else set())

    def recall(self, step: Step) -> list[Outcome] | None:
        return self._journal.recall(step) if self._journal else None

    def remember(self, step: Step, outcomes: Sequence[Outcome]) -> None:
        """Raises if an error would take the place of a good row."""
        if not (journal := self._journal):
            return
        with journal.all_or_nothing():
            for index, outcome in enumerate(outcomes):
                if outcome.failed and journal.forget(step, index) and self._continues:
                    assert outcome.record is not None
                    raise OutputConflict(
                        f"{step.sample.name} has good rows in {self._options.output}, but now "
                        f"gives an error: {outcome.record['error']['message']} So "
                        f"{self._options.output} is left as it was. {_MOVE_IT}"
                    )
            journal.remember(step, outcomes)

    def save(self, path: Path, content: str | bytes) -> None:
        data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
        with writing(path):
            self._will_replace(path, hashlib.sha256(data).hexdigest())
        write(path, data)

    def rows(self, path: Path) -> AbstractContextManager[Callable[[bytes], None]]:
        """Gives a function that adds to the output. Earlier rows stay until all new ones are in."""
        return self._replacing_rows(path) if self._continues else self._streaming_rows(path)

    @contextmanager
    def _streaming_rows(self, path: Path) -> Iterator[Callable[[bytes], None]]:
        journal, so_far = self._journal, hashlib.sha256()
        assert journal is not None
        self.save(path, b"")

        def add(data: bytes) -> None:
            before, end = so_far.hexdigest(), file.tell()
            so_far.update(data)
            journal.will_write(path, before, so_far.hexdigest())
            with writing(path):
                try:
                    while data:
                        data = data[file.write(data) :]
                except OSError:
                    file.truncate(end)  # A full disk leaves no half of a row.
                    raise

        with path.open("ab", buffering=0) as file:
            yield add
        if not (path.is_file() and journal.is_as_written(path)):
            raise OutputConflict(f"{path} was changed during the run, and lacks rows. {_MOVE_IT}")

    @contextmanager
    def _replacing_rows(self, path: Path) -> Iterator[Callable[[bytes], None]]:
        so_far = hashlib.sha256()

        def add(data: bytes) -> None:
            so_far.update(data)
            with writing(path):
                rows.write(data)

        # A file without a name, of which a killed run leaves nothing.
        with tempfile.TemporaryFile(dir=path.parent) as rows:
            yield add
            with replacing(path) as draft, draft.open("wb") as file:
                rows.seek(0)
                shutil.copyfileobj(rows, file)
                self._will_replace(path, so_far.hexdigest())

    def _will_replace(self, path: Path, new_digest: str) -> None:
        self._check(path)  # Again, since a run can take days.
        if self._journal:
            self._journal.will_write(path, digest(path) if path.is_file() else None, new_digest)

    def _check(self, path: Path) -> None:
        journal = self._journal
        if self._options.overwrite or not _has_content(path):
            return
        if not (journal and journal.has_written(path)):
            raise OutputConflict(f"{path} already exists. {START_AFRESH}")
        if not journal.is_as_written(path):
            raise OutputConflict(f"{path} has been edited or replaced since this run. {_MOVE_IT}")

    def _check_rows(
        self, journal: Journal, output: Path, settings: dict[str, Any], files: set[str]
    ) -> None:
        self._check(output)
        earlier = journal.settings or {}
        for name, value in settings.items():
            if earlier.get(name) != value:
                raise OutputConflict(
                    f"{output} was made with other settings: {name} was "
                    f"{earlier.get(name) or 'not set'}, and is now {value or 'not set'}. "
                    f"{START_AFRESH}"
                )
        for file in journal.files():
            if file not in files:
                raise OutputConflict(
                    f"{output} has a row for {file}, which is not in this run. {_MOVE_IT}"
                )


def _has_content(path: Path) -> bool:
    with writing(path):
        return path.is_file() and path.stat().st_size > 0


def _settings(options: Options, recipe: Recipe) -> dict[str, Any]:
    """What must be the same for a run to continue another."""
    names = ["region", "page", "pixel_size", "specimen", "colour", "tile"]
    names += ["precision", "length_range"]
    return {
        "the command": options.command,
        "--method": recipe.method,
        "the model": recipe.model_version,
        "texture-scale's version": version("texture-scale"),
        **{f"--{name.replace('_', '-')}": getattr(options, name) for name in names},
        "--mask": options.mask and absolute(options.mask),
        "--sheet": options.sheet and "set",
        "--format": options.output_format,
    }
