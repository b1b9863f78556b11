"""A note beside the database of how the service runs, for commands in another terminal."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from texture_scale_app.settings import Settings, read_settings


@contextmanager
def announced(settings: Settings) -> Iterator[None]:
    """Note the address and model in use. The note outlives the service, marked as stopped."""
    served = settings.model_dump(include={"host", "port", "root_path"})
    served["model"] = settings.model and str(settings.model.resolve())

    def write(running: bool) -> None:
        with suppress(OSError):  # Estimating must not depend on the disk.
            _note(settings).write_text(json.dumps({"running": running, "settings": served}))

    write(running=True)
    try:
        yield
    finally:
        write(running=False)


def served_settings() -> Settings:
    """The environment's settings, with the address and model of the service on its database.

    Those of a service that has stopped count only where the environment sets none.
    """
    settings = read_settings()
    try:
        note = json.loads(_note(settings).read_text())
    except (OSError, ValueError):
        return settings
    served: dict[str, Any] = note["settings"]
    served["model"] = served["model"] and Path(served["model"])
    overruled = () if note["running"] else settings.model_fields_set
    return settings.model_copy(update={k: v for k, v in served.items() if k not in overruled})


def _note(settings: Settings) -> Path:
    return settings.database.with_name(f"{settings.database.name}.serving.json")
