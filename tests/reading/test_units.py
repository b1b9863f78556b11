import pytest

from texture_scale.errors import InvalidNumber, InvalidPixelSize
from texture_scale.units import (
    format_length,
    has_decimal_commas,
    length_text,
    parse_number,
    parse_pixel_size,
)


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        *((text, 1250.5) for text in ("1,250.5", "1.250,5", "1\u00a0250,5", "1'250.5", "1250,5")),
        *((text, 1_250_000) for text in ("1,250,000", "1.250.000", "1 250 000", "1,25E+06")),
        *((text, -0.65) for text in ("-0.65", "−0,650", " -.65 ", "-65e-2")),
        ("1.250", 1.25),
        ("1 250", 1250),
        ("12.", 12),
    ],
)
def test_numbers_as_people_type_them(typed, number):
    assert parse_number(typed) == number


@pytest.mark.parametrize(
    "typed", ["", ".", "-", "1,25,0", "1.2.3", "1,250,5", "12 5", "1_0", "nan", "1e999", "9" * 101]
)
def test_what_is_not_a_number(typed):
    with pytest.raises(InvalidNumber, match="not a number"):
        parse_number(typed)


def test_three_digits_after_a_mark_are_judged_by_their_neighbours():
    assert has_decimal_commas(["1,625", "0,65 um"])
    assert not has_decimal_commas(["1,625", "1,250.5", "10,20,256"])
    assert parse_number("1,625", decimal_comma=True) == 1.625
    for typed, decimal_comma in (("1,625", False), ("1.625", True)):
        with pytest.raises(InvalidNumber, match="could mean 1625 or"):
            parse_number(typed, decimal_comma)


@pytest.mark.parametrize(
    ("typed", "um"),
    [
        *((text, 0.65) for text in ("0.65um", "0,65 µm", " .65\u00a0μm/px", "650 NM", "6.5e-7 m")),
        *((text, 0.65) for text in ("0.65 microns per pixel", "0,650 um", "0.00065mm", 0.65)),
        *((text, 1.2505) for text in ("1,250.5 nm", "1.250,5nm", "1\u00a0250,5 nm")),
        ("500 nm / 125 px", 0.004),
        ("1,5 mm per 12.5 pixels", 120),
        ("12 nm", 0.012),
        ("2 Å", 0.0002),
        ("1.234 um", 1.234),
        ("254dpi", 100),
        ("254 pixels/inch", 100),
        ("4 px/µm", 0.25),
        ("0.1 cm", 1000),
    ],
)
def test_pixel_sizes_as_people_type_them(typed, um):
    assert parse_pixel_size(typed) == um


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("0.65", "no unit"),
        ("1e999 m", "not a number"),
        ("1,200 nm", "1200 or 1.2000"),
        ("1.200 dpi", "1200 or"),
        *((bad, "not a pixel size") for bad in ("", "um", "-1um", "0um", "0dpi", "1e99 m", "40x")),
        *((bad, "not a pixel size") for bad in ("1 ms", "nan um", 0, -1.0, float("inf"), True, [])),
    ],
)
def test_ambiguous_and_impossible_pixel_sizes(typed, words):
    with pytest.raises(InvalidPixelSize, match=words):
        parse_pixel_size(typed)


@pytest.mark.parametrize(
    ("um", "text"),
    [(0.012, "12 nm"), (65.04, "65 µm"), (999.9, "1 mm"), (1200, "1.2 mm"), (43_210, "4.32 cm")],
)
def test_lengths_are_shown_in_a_unit_that_suits_them(um, text):
    assert format_length(um) == text


def test_measured_lengths_share_a_unit_and_their_decimals():
    assert length_text([0.0367, 0.1204], "um", " to ") == "36.7 to 120.4 nm"
    assert length_text([36.71], "px", "") == "36.7 px"
