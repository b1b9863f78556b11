"""The values of `specimen` and `colour`. Help texts can list them without loading NumPy."""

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
