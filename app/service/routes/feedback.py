"""Rating an estimate, and reading the ratings."""

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, ConfigDict, Field

from texture_scale_app.service.context import Service
from texture_scale_app.service.operator import OPERATOR_ONLY
from texture_scale_app.service.pages import csv_download, page
from texture_scale_app.storage import feedback
from texture_scale_app.storage.feedback import MAX_COMMENT_LENGTH, Rating

router = APIRouter(tags=["Feedback"])

_COMMENTS_SHOWN = 500


class Feedback(BaseModel):
    model_config = ConfigDict(extra="forbid")

    estimate_id: str = Field(max_length=1000, description="From the answer of `POST /estimate`.")
    rating: Rating = Field(description="How the window looks to you.")
    comment: str | None = Field(
        None, max_length=MAX_COMMENT_LENGTH, description="Only the operator can read it."
    )
    rater: str | None = Field(
        None,
        pattern=r"^[\w-]{1,64}$",
        description="Any code that tells people apart who rate the same picture. It is not stored.",
    )


class Saved(BaseModel):
    rating: Rating = Field(description="The rating that now stands.")


class Summary(BaseModel):
    total: int = Field(description="How many ratings there are.")
    counts: dict[Rating, int] = Field(description="How many of each.")


@router.post("/feedback", status_code=201)
def rate(service: Service, body: Feedback) -> Saved:
    """Rate an estimate. Rating the same picture's result again replaces rating and comment."""
    rated = service.receipts.redeem(body.estimate_id, body.rater)
    feedback.save(service.database, rated, body.rating, (body.comment or "").strip())
    return Saved(rating=body.rating)


@router.get("/feedback/summary")
def summary(service: Service) -> Summary:
    """How often each rating was given."""
    counts = feedback.counts(service.database)
    return Summary(total=sum(counts.values()), counts=counts)


@router.get("/feedback", include_in_schema=False)
def results_page(service: Service) -> HTMLResponse:
    return page(service, "feedback.html", summary=summary(service))


@router.get("/operator", include_in_schema=False, dependencies=[OPERATOR_ONLY])
def operator_page(service: Service) -> HTMLResponse:
    comments = [row for row in reversed(feedback.rows(service.database)) if row["comment"]]
    return page(service, "operator.html", comments=comments[:_COMMENTS_SHOWN], total=len(comments))


@router.get(
    "/operator/feedback.csv",
    dependencies=[OPERATOR_ONLY],
    response_class=Response,
    responses={200: {"content": {"text/csv": {"schema": {"type": "string"}}}}},
)
def export(service: Service) -> Response:
    """Every rating with its comment. Needs the operator token."""
    return csv_download(feedback.export(service.database), "feedback.csv")
