"""A result in words, for people. The terminal and the calculator both show these."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from texture_scale.image.choices import EXCLUSION_WORDS
from texture_scale.image.frame import FRAME_PX, LOG2_PX_PER_JND
from texture_scale.reading.pixels import PIXEL_SIZE_SOURCES
from texture_scale.units import format_length, format_pixels, length_text

# A result's `to_dict()`.
Record = Mapping[str, Any]

_CM_PER_INCH = 2.54
COLOUR_WORDS = {
    "luma": "lightness",
    "red": "red channel",
    "green": "green channel",
    "blue": "blue channel",
    "mix": "a mix of the channels, since lightness alone loses the pattern",
}


@dataclass(frozen=True)
class Statement:
    """One thing that a result says.

    Attributes:
        name: What it is called.
        value: The figure, in physical units where the pixel size is known.
        in_pixels: Then the same in pixels, and otherwise empty.
        meaning: What the figure is, and how sure.
        question: What it answers, if it is one of the main answers, and otherwise empty.
    """

    name: str
    value: str
    in_pixels: str = ""
    meaning: str = ""
    question: str = ""


def _length(record: Record, px: float) -> str:
    """A judged or rough length, such as a window."""
    um = record["pixel_size_um"]
    return format_pixels(px) if um is None else format_length(px * um)


def _measured(record: Record, values: Sequence[float], separator: str = "") -> str:
    """Measured lengths, to the three figures of a batch's tables."""
    um = record["pixel_size_um"]
    return length_text([px * (um or 1) for px in values], "um" if um else "px", separator)


def statements(command: str, record: Record) -> list[Statement]:
    """Everything that one result of `estimate`, `analyse` or `map` says, the main answer first."""
    own = {"estimate": _estimate, "analyse": _structure, "map": _map}[command]
    main_first = sorted(own(record), key=lambda said: not said.question)
    return [*main_first, *_circumstances(command, record)]


def details(command: str, record: Record) -> dict[str, str]:
    """The same as lines of text, by heading."""
    return {
        said.name: said.value
        + (f" ({said.in_pixels})" if said.in_pixels else "")
        + (f". {said.meaning}" if said.meaning else "")
        for said in statements(command, record)
    }


def _sized(
    record: Record, name: str, *px: float, joined: str = " × ", meaning: str = "", asks: str = ""
) -> Statement:
    in_pixels = length_text(px, "px", joined) if record["pixel_size_um"] else ""
    return Statement(name, _measured(record, px, joined), in_pixels, meaning, asks)


def _rough(record: Record, name: str, *px: float, meaning: str = "", asks: str = "") -> Statement:
    in_pixels = " × ".join(map(format_pixels, px)) if record["pixel_size_um"] else ""
    value = " × ".join(_length(record, each) for each in px)
    return Statement(name, value, in_pixels, meaning, asks)


def _estimate(record: Record) -> Iterator[Statement]:
    shortest, longest = (_length(record, px) for px in record["window_interval_px"])
    yield _rough(
        record,
        "Window",
        record["window_px"],
        asks="How small a patch still looks like this texture?",
        meaning="A judgement of appearance, not a sample size. "
        f"90% interval: {shortest} to {longest}.",
    )
    low, high = record["jnd_interval"]
    yield Statement(
        "Scale",
        f"{record['jnd']:.2f} jnd ({low:.2f} to {high:.2f})",
        meaning=f"One jnd, a just-noticeable difference, is {2**LOG2_PX_PER_JND - 1:.0%} in size.",
    )
    yield Statement(f"In a {FRAME_PX} px frame", format_pixels(record["window_px_640"]))
    if record["feature_length_px"]:
        yield _feature_length(record)


def _map(record: Record) -> Iterator[Statement]:
    yield _rough(
        record,
        "Window",
        record["window_px"],
        asks="What is the scale across the image?",
        meaning="The map shows where the texture looks finer or coarser.",
    )
    yield Statement("Median scale", f"{record['median_jnd']:.2f} jnd")
    yield Statement("Textured", f"{record['textured_fraction']:.0%} of the area")
    yield _rough(record, "Resolution", record["resolution_px"])


def _feature_length(record: Record, asks: str = "") -> Statement:
    meaning = "The period of the main light and dark, which need not be an element's size."
    return _sized(record, "Feature length", record["feature_length_px"], meaning=meaning, asks=asks)


def _structure(record: Record) -> Iterator[Statement]:
    answers = [*_elements(record), *_sampling(record), *_cloth(record)]
    yield from answers
    asks = "" if any(said.question for said in answers) else "How big is the structure?"
    if record["feature_length_px"]:
        yield _feature_length(record, asks)
    else:
        yield Statement("Feature length", "none", meaning="No length stands out.", question=asks)
    if record["length_range_px"]:
        ends = (_length(record, px) if px else "any" for px in record["length_range_px"])
        yield Statement("Looked between", " and ".join(ends))
    if len(record["levels"]) > 1:
        yield Statement("Levels", _shares(record, record["levels"], "length_px", "strength"))
    angle = f"{round(record['orientation_deg']) % 180}° anticlockwise from horizontal"
    yield Statement("Direction", angle if record["directional"] else "none")
    yield Statement("Elongation", f"{record['elongation']:.2f}")
    if record["window_px"]:
        yield _rough(record, "Window", record["window_px"])
        if record["directional"]:
            yield _rough(record, "Oriented window", *record["oriented_window_px"])


def _shares(record: Record, parts: list[Record], px: str, share: str) -> str:
    return ", ".join(f"{_measured(record, [part[px]])} ({part[share]:.0%})" for part in parts)


def _elements(record: Record) -> Iterator[Statement]:
    asks = "How big are the cells, grains or particles?"
    if not record["element_size_px"]:
        # With too few in view, another length in the lead would pass for their size.
        few = any(warning["code"] == "too_few_elements" for warning in record["warnings"])
        leads = few and not record["thread_pitch_px"]
        yield Statement(
            "Element size", "too few" if few else "none", question=asks if leads else ""
        )
        return
    yield _sized(
        record,
        "Element size",
        record["element_size_px"],
        asks=asks,
        meaning=f"The area-weighted median diameter of about {record['element_count']:,} elements. "
        f"95% interval: {_measured(record, record['element_size_interval_px'], ' to ')}.",
    )
    if len(record["populations"]) > 1:
        sizes = _shares(record, record["populations"], "size_px", "share")
        yield Statement("Populations", sizes, meaning="With their shares of the elements' area.")


def _sampling(record: Record) -> Iterator[Statement]:
    precision = f"±{100 * record['precision']:.3g}%"
    for sampling in record["sampling"]:
        count = sampling["fields"]
        fields = "1 field" if count == 1 else f"{count:,} fields"
        square = f"one square {_length(record, sampling['side_px'])} across"
        if sampling["quantity"] == "element_size":
            yield Statement(
                "Sampling",
                fields,
                meaning=f"This field gives the element size to {precision}, as would {square}."
                if count == 1
                else f"That many like this one, or {square}, give the element size to {precision}.",
                question="How much do I need to image?",
            )
        else:
            label, (low, high) = sampling["label"], sampling["interval"]
            yield Statement(
                "Brighter phase" if label is None else f"Phase of grey {label:g}",
                f"{sampling['value']:.1%} of the area ({low:.1%} to {high:.1%})",
                meaning=f"For {precision} of that, image {fields} like this one, or {square}.",
            )


def _cloth(record: Record) -> Iterator[Statement]:
    asks = "If this is cloth, how closely is it woven?"
    order = "Those that run up and down, then those that run across."
    if per_cm := record["threads_per_cm"]:
        counts, per_inch = (" × ".join(f"{k * n:.3g}" for n in per_cm) for k in (1, _CM_PER_INCH))
        meaning = f"{order} That is {per_inch} per inch."
        yield Statement("Threads", f"{counts} per cm", meaning=meaning, question=asks)
        yield _sized(record, "Thread spacing", *record["thread_pitch_px"])
    elif record["thread_pitch_px"]:
        meaning = f"{order} Give a pixel size for threads per centimetre."
        yield _sized(
            record, "Thread spacing", *record["thread_pitch_px"], meaning=meaning, asks=asks
        )
    if record["swatch_px"]:
        asks = "How big a swatch holds the whole pattern?"
        yield _sized(record, "Swatch", *record["swatch_px"], meaning="Width × height.", asks=asks)
    repeats = {"Repeat": record["repeat_px"], "Likely repeat": record["likely_repeat_px"]}
    if record["weave_repeat_px"] != record["repeat_px"]:
        repeats["Weave's repeat"] = record["weave_repeat_px"]
    for name, repeat in repeats.items():
        if repeat:
            yield _sized(record, name, *repeat, joined=" and ")
    if record["keystone"]:
        yield Statement(
            "Perspective",
            f"the near side is {record['keystone']:.2f} times the far",
            meaning="The repeat is as at the centre.",
        )


def _circumstances(command: str, record: Record) -> Iterator[Statement]:
    """What was measured, and by what."""
    area, image = record["specimen_region"], (record["image_width_px"], record["image_height_px"])
    whole = "the {}×{} px image".format(*image)
    part = "{width}×{height} px at {x},{y}".format(**area)
    notes = []
    if area["y"] + area["height"] > record["image_height_px"]:
        notes.append("Its pixels are not square, so heights are counted in pixel widths.")
    if command == "estimate" and record["region"] != area:
        square = "{size} px square at {x},{y}".format(**record["region"])
        notes.append(f"The window is judged on its {square}.")
    is_whole = (area["width"], area["height"]) == image
    yield Statement(
        "Measured", f"{'all' if is_whole else part} of {whole}", meaning=" ".join(notes)
    )
    if kinds := Counter(EXCLUSION_WORDS[part["kind"]] for part in record["excluded"]):
        words = (kind if count == 1 else f"{kind} (×{count})" for kind, count in kinds.items())
        yield Statement("Left out", ", ".join(words))
    if record["colour"] != "luma":
        yield Statement("Colour", COLOUR_WORDS[record["colour"]])
    if record["pixel_size_um"] is not None:
        source = PIXEL_SIZE_SOURCES[record["pixel_size_source"]]
        yield Statement("Pixel size", f"{format_length(record['pixel_size_um'])}, {source}")
    if record["model_version"]:
        yield Statement("Model", record["model_version"])
