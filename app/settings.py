"""Every setting of the service, read from TEXTURE_SCALE_* environment variables."""

from pathlib import Path
from typing import Self

from platformdirs import user_data_path
from pydantic import Field, FilePath, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from texture_scale.errors import TextureScaleError
from texture_scale_app.workers import worker_count

PREFIX = "TEXTURE_SCALE_"
MIB = 2**20


class InvalidSetting(TextureScaleError):
    code = "invalid_setting"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    host: str = Field("127.0.0.1", description="Address to listen on.")
    port: int = Field(8000, ge=0, le=65535, description="Port to listen on.")
    workers: int = Field(
        default_factory=lambda: min(worker_count(), 4),
        ge=1,
        description="Estimating processes. One for each core, up to 4.",
    )
    database: Path = Field(
        default_factory=lambda: user_data_path("texture-scale", False) / "texture-scale.sqlite3",
        description="The SQLite file. In the user's data folder unless set.",
    )
    operator_token: SecretStr | None = Field(
        None, description="Password of the operator's pages, which are closed without one."
    )
    root_path: str = Field(
        "", pattern=r"^(/[\w.~-]+)*/?$", description="Path prefix behind a reverse proxy."
    )
    model: FilePath | None = Field(
        None, description="A model file from `fit`, which replaces the stock one of its method."
    )
    min_side: int = Field(256, ge=32, description="Shortest side of an image or region, in px.")
    max_side: int = Field(4000, ge=32, description="Longest side without `downscale`, in px.")
    max_megapixels: int = Field(70, ge=1, description="Largest image with `downscale`.")
    max_upload_mb: int = Field(128, ge=1, description="Largest request, in MiB.")
    max_in_flight_mb: int = Field(384, ge=1, description="All uploads held at once, in MiB.")
    max_queue: int = Field(64, ge=0, description="Requests that may wait for a worker.")
    job_timeout_s: float = Field(60, gt=0, description="A worker that takes longer is replaced.")
    upload_timeout_s: float = Field(
        20, gt=0, description="Longest pause in an upload. A whole one may take 30 times this."
    )

    @model_validator(mode="after")
    def _one_upload_fits(self) -> Self:
        if self.max_in_flight_mb < self.max_upload_mb:
            raise ValueError(f"{PREFIX}MAX_IN_FLIGHT_MB must be at least {PREFIX}MAX_UPLOAD_MB")
        return self


def read_settings(**options: object) -> Settings:
    """Settings from the environment, overridden by the options that are not None."""
    try:
        return Settings.model_validate({k: v for k, v in options.items() if v is not None})
    except ValidationError as error:
        problems = (
            "".join(f"{PREFIX}{name}: ".upper() for name in problem["loc"]) + problem["msg"]
            for problem in error.errors()
        )
        raise InvalidSetting("; ".join(problems)) from None
