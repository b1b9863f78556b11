"""The values of `specimen` and `colour`. Help texts can list them without loading NumPy."""

from texture_scale.errors import InvalidOption

SPECIMEN_CHOICES = ("auto", "all")
COLOUR_CHOICES = ("auto", "luma", "red", "green", "blue")

# Each kind of thing that can be left out, in words.
EXCLUSION_WORDS = {
    "information_bar": "information bar",
    "border": "border",
    "surround": "empty surround",
    "missing": "missing area",
    "scale_bar": "scale bar",
    "label": "label",
    "ruler": "ruler",
}


def check_choices(specimen: str, colour: str) -> None:
    for name, value, choices in (
        ("specimen", specimen, SPECIMEN_CHOICES),
        ("colour", colour, COLOUR_CHOICES),
    ):
        if value not in choices:
            raise InvalidOption(f"{name} cannot be '{value}'. Choose from: {', '.join(choices)}.")
