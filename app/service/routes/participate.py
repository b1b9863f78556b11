"""The participant's side of a study. The link is the only key, and nothing here names a file.

Every request can be repeated safely, so the page simply retries. The routes are plain
functions: they wait for the disk and fit models, which must happen off the event loop.
"""

from typing import Annotated, Self

from fastapi import APIRouter, Depends, Path, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, ConfigDict, Field, model_validator

from texture_scale.image.frame import FRAME_PX
from texture_scale_app.service.context import Service
from texture_scale_app.service.errors import Refusal
from texture_scale_app.service.pages import page
from texture_scale_app.storage import studies, trials
from texture_scale_app.storage.feedback import Rating
from texture_scale_app.storage.studies import Study
from texture_scale_app.studies import participation

router = APIRouter(include_in_schema=False)

MIN_WINDOW_PX = 8
_ANSWER_FIELDS = {"window": {"x", "y", "size"}, "pairs": {"choice"}, "blind": {"rating"}}

Token = Annotated[str, Path(pattern="^[0-9a-f]{32}$")]
Position = Annotated[int, Path(ge=1, le=10**6)]


class AnswerBody(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    response_ms: int = Field(ge=0, le=10**12)
    x: float | None = Field(None, ge=0)
    y: float | None = Field(None, ge=0)
    size: float | None = Field(None, ge=MIN_WINDOW_PX)
    choice: int | None = Field(None, ge=0, le=1)
    rating: Rating | None = None

    @model_validator(mode="after")
    def _inside_the_frame(self) -> Self:
        if max(self.x or 0, self.y or 0) + (self.size or 0) > FRAME_PX:
            raise ValueError("the square reaches outside the picture")
        return self


class Progress(BaseModel):
    answered: int
    total: int
    recorded: bool = False


def _open_study(service: Service, link: str) -> Study:
    study = studies.by_link(service.database, link)
    if not study.is_open:
        raise Refusal(410, "study_closed", "This study has closed. Thank you for taking part.")
    return study


OpenStudy = Annotated[Study, Depends(_open_study)]


@router.get("/study/{link}")
def study_page(service: Service, link: str) -> HTMLResponse:
    study = studies.by_link(service.database, link)
    return page(
        service,
        "study.html",
        design=study.design,
        total=study.trials,
        is_open=study.is_open,
        frame_px=FRAME_PX,
        min_window_px=MIN_WINDOW_PX,
    )


@router.put("/study/{link}/{token}")
def join(service: Service, study: OpenStudy, token: Token) -> Progress:
    """Start or resume. The browser makes the token, so a retry cannot join twice."""
    who = trials.join(service.database, study, token)
    answered = participation.advance(service.database, study, who)
    return Progress(answered=answered, total=study.trials)


@router.get("/study/{link}/{token}/{position}/{side}.png")
def picture(
    service: Service,
    study: OpenStudy,
    token: Token,
    position: Position,
    side: Annotated[int, Path(ge=0, le=1)],
) -> Response:
    who = trials.participant(service.database, study, token)
    content = participation.picture(service.database, study, who, position, side)
    return Response(content, media_type="image/png")


@router.put("/study/{link}/{token}/{position}")
def answer(
    service: Service, study: OpenStudy, token: Token, position: Position, given: AnswerBody
) -> Progress:
    """The first answer to a trial stands. A later one gets `recorded: false`."""
    fields, wanted = given.model_dump(exclude_none=True), _ANSWER_FIELDS[study.design]
    if fields.keys() - {"response_ms"} != wanted:
        message = f"An answer in this study is response_ms, {', '.join(sorted(wanted))}."
        raise Refusal(422, "invalid_request", message)
    who = trials.participant(service.database, study, token)
    recorded = trials.record(service.database, who, position, trials.Answer(**fields))
    answered = participation.advance(service.database, study, who)
    return Progress(answered=answered, total=study.trials, recorded=recorded)
