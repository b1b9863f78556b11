"""The meaning of each field of the library's results, taken from their docstrings.

The API page and the OpenAPI schema show them, so the text stands once, beside the field.
"""

import inspect
import re
from dataclasses import fields, is_dataclass
from typing import Any, get_args, get_type_hints

_ATTRIBUTES = "\n\nAttributes:\n"
_ENTRY = re.compile(r"^ {4}(\w+(?:, \w+)*): (.*(?:\n {5,}.*)*)", re.MULTILINE)


def add_meanings(schemas: dict[str, Any], *results: type) -> None:
    """Describe the schemas of these dataclasses, and of all that they hold."""
    for result in results:
        if (schema := schemas.get(result.__name__)) is None:
            continue
        schema["description"] = (inspect.getdoc(result) or "").partition(_ATTRIBUTES)[0]
        meanings = _meanings(result)
        for name, field in schema["properties"].items():
            twin = re.sub("_um$", "_px", name)
            if name in meanings:
                field.setdefault("description", meanings[name])
            elif twin in meanings:
                text = f"`{twin}` in micrometres, or null without a pixel size."
                field.setdefault("description", text)
        hints = get_type_hints(result)
        for field in fields(result):
            add_meanings(schemas, *_dataclasses_in(hints[field.name]))


def _meanings(result: type) -> dict[str, str]:
    """The "Attributes:" entries of a class and its bases."""
    sections = ((inspect.getdoc(kind) or "").partition(_ATTRIBUTES)[2] for kind in result.__mro__)
    return {
        name: " ".join(text.split())
        for section in reversed(list(sections))
        for names, text in _ENTRY.findall(section)
        for name in names.split(", ")
    }


def _dataclasses_in(hint: Any) -> list[type]:
    if isinstance(hint, type) and is_dataclass(hint):
        return [hint]
    return [found for part in get_args(hint) for found in _dataclasses_in(part)]
