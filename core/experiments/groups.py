"""The names of groups: which is the control, and how each is shown."""

import re
import unicodedata
from collections.abc import Collection
from itertools import takewhile

from texture_scale.errors import TextureScaleError
from texture_scale.experiments.samples import UNGROUPED

_LISTED = 12
_USUAL_CONTROL = re.compile(
    r"(?<![a-z])(controls?|ctrl|ctl|untreated|vehicle|dmso|sham|wt|wild.?type|reference)(?![a-z])"
)


class UnknownControl(TextureScaleError):
    code = "unknown_control"


def find_control(name: str, groups: Collection[str]) -> str:
    """The group that `name` is, or ends. A whole folder's name counts before a part of one."""
    wanted = "/".join(_parts(name)) or name
    paths = {group: "/".join(_parts(group)) for group in groups}
    found = [group for group in groups if group == name]
    for fold in (str, str.casefold):
        for ending in (f"/{wanted}", wanted):
            found = found or [g for g in groups if fold(f"/{paths[g]}").endswith(fold(ending))]
    if len(found) == 1:
        return found[0]
    if found:
        raise UnknownControl(
            f"The control {name} could be {found[0]} or {found[1]}. Give more of its name."
        )
    listed = ", ".join(list(groups)[:_LISTED]) + (" and more" if len(groups) > _LISTED else "")
    raise UnknownControl(f"No group is called {name}. Choose the control from: {listed}.")


def likely_control(groups: Collection[str]) -> str | None:
    """For a page to offer: the group that is named like a control, or else the first."""
    if len(groups) < 2:
        return None
    names = short_names(groups)
    return max(groups, key=lambda group: bool(_USUAL_CONTROL.search(names[group].casefold())))


def short_names(groups: Collection[str]) -> dict[str, str]:
    """Each name without the folders that all of them share."""
    parts = {group: re.split(r"[\\/]", group) for group in groups}
    levels = zip(*(names[:-1] for names in parts.values()), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    short = {group: "/".join(names[shared:]) or group for group, names in parts.items()}
    if UNGROUPED in short:
        short[UNGROUPED] = "other images" if len(short) > 1 else "all images"
    return short


def _parts(name: str) -> list[str]:
    parts = re.split(r"[\\/]", unicodedata.normalize("NFKC", name))
    return [part for part in parts if part not in ("", ".")]
