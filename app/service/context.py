"""What a route needs from the running service, as one dependency."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, ParamSpec, TypeVar

from fastapi import Depends, Request

from texture_scale.estimators.model import Model
from texture_scale_app.service.observation import Metrics
from texture_scale_app.service.pool import Pool
from texture_scale_app.settings import Settings
from texture_scale_app.storage.database import Database
from texture_scale_app.storage.receipts import Receipts

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Context:
    request: Request
    settings: Settings
    database: Database
    receipts: Receipts
    pool: Pool
    metrics: Metrics
    lab_model: Model | None

    async def run(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Call a function of `service.jobs` in a worker process."""
        return await self.pool.run(partial(job, *args, **kwargs), self.request.receive)


async def context_of(request: Request) -> Context:
    return Context(request, **request.app.state.parts)


Service = Annotated[Context, Depends(context_of)]
