"""The facts about an experiment that its sentences and figures need."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Design:
    """How the rows were made and grouped.

    Attributes:
        names: Each group's short name.
        failed: Rows that are errors. The other counts leave these out.
        replicated: Rows that name a replicate.
        calibrated: Whether any row has a pixel size.
        unlike_in_focus: By channel: a blurrier group, a sharper one, and the ratio of their blur.
    """

    names: dict[str, str]
    control: str | None
    failed: int
    files: int
    rows: int
    replicated: int
    calibrated: bool
    models: list[str]
    unlike_in_focus: dict[str, list[tuple[str, str, float]]]

    @property
    def sample(self) -> str:
        """What counts once."""
        if not self.replicated:
            return "image"
        return "replicate" if self.replicated == self.rows else "sample"
