"""Health and metrics."""

from typing import Literal

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel, Field

from texture_scale_app.service.context import Service
from texture_scale_app.service.errors import Refusal

router = APIRouter(tags=["Service"])


class Health(BaseModel):
    status: Literal["ok"] = Field(description="Always `ok`. Otherwise the answer is a 503.")


@router.get("/healthz")
async def health(service: Service) -> Health:
    """200 while the workers pass their self-test, which is an estimate."""
    if not service.pool.healthy:
        raise Refusal(503, "unhealthy", "The workers cannot estimate. See the service's log.")
    return Health(status="ok")


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(service: Service) -> PlainTextResponse:
    """Request counts, times and queue length, for Prometheus."""
    text = generate_latest(service.metrics.registry)
    return PlainTextResponse(text, media_type=CONTENT_TYPE_LATEST)
