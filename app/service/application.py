"""The FastAPI application, put together."""

import logging
import pkgutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from importlib import import_module
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI

from texture_scale_app.service import routes
from texture_scale_app.service.admission import Admission
from texture_scale_app.service.answers import DATACLASSES
from texture_scale_app.service.errors import RESPONSES
from texture_scale_app.service.forms import declare_forms
from texture_scale_app.service.headers import SafeHeaders
from texture_scale_app.service.jobs.calculator import model_for, self_test
from texture_scale_app.service.meanings import add_meanings
from texture_scale_app.service.observation import Metrics, Observation
from texture_scale_app.service.pages import handle_errors
from texture_scale_app.service.pool import Pool
from texture_scale_app.settings import Settings, read_settings
from texture_scale_app.storage.database import Database, StorageUnavailable
from texture_scale_app.storage.receipts import Receipts

_log = logging.getLogger(__name__)


def create_app(settings: Settings | None = None) -> FastAPI:
    settings = settings or read_settings()
    lab_model = model_for(None, settings.model)
    pool = Pool(settings, partial(self_test, settings.model))
    metrics = Metrics(lambda: pool.admitted)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.parts = {
            "settings": settings,
            "database": _open_database(settings),
            "receipts": Receipts(settings.database),
            "pool": pool,
            "metrics": metrics,
            "lab_model": lab_model,
        }
        async with pool.running():
            yield

    app = FastAPI(
        title="texture-scale",
        summary="A texture's scale is the smallest window in which it looks consistent.",
        version=version("texture-scale"),
        lifespan=lifespan,
        root_path=settings.root_path.rstrip("/"),
        responses=RESPONSES,
        generate_unique_id_function=lambda route: route.name,
        # FastAPI's own pages load from a CDN, and its redirects forget a proxy's prefix.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    for module in pkgutil.iter_modules(routes.__path__):
        router = import_module(f"{routes.__name__}.{module.name}").router
        declare_forms(router)
        app.include_router(router)
    _describe_fields(app)
    handle_errors(app)
    app.add_middleware(Admission, settings=settings, held=metrics.upload_bytes)
    app.add_middleware(SafeHeaders)
    app.add_middleware(Observation, metrics=metrics)
    return app


def _describe_fields(app: FastAPI) -> None:
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        schema = generate()
        add_meanings(schema["components"]["schemas"], *DATACLASSES)
        return schema

    app.openapi = openapi  # type: ignore[method-assign]


def _open_database(settings: Settings) -> Database:
    database = Database(settings.database)
    try:
        with database.reading():
            _log.info("The database is %s", settings.database)
    except StorageUnavailable as error:
        _log.warning("%s: %s", settings.database, error)
    return database
