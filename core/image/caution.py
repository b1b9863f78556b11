"""How any step says that its result is in doubt."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Caution:
    """A reason to doubt a result, and what to do about it.

    Attributes:
        code: A name for programs, which does not change.
        message: The same in words, with the remedy.
    """

    code: str
    message: str
