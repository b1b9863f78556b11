import pytest

from texture_scale.errors import InvalidTable
from texture_scale.image.region import Region
from texture_scale_app.batch.samples import apply_sheet, samples_of

SAMPLES = samples_of(["exp/a/one.tif", "exp/b/one.tif", "exp/b/cafe\u0301.ome.tif"], None, None)


def applied(text):
    return apply_sheet(SAMPLES, text.encode(), "/data")[0]


@pytest.mark.parametrize(
    "name",
    ["café", "CAFÉ.ome.tif", "./b/café.ome.tif", "/data/exp/b/café", r"D:\exp\b\café.ome.tif"],
)
def test_ways_to_name_a_file(name):
    assert [s.group for s in applied(f"file,group\n{name},x")] == ["exp/a", "exp/b", "x"]


@pytest.mark.parametrize(
    "text",
    [
        "file,pixel_size\ncafé,1.625um",
        "Filename,Pixel size [nm]\ncafé,1625",
        "file,pixel_size_um\ncafé,1625 nm",
        "image\tµm/px\ncafé\t1.625",
        "file,pixel size (um per pixel)\ncafé,1.625",
        "file,pixel_size,unit\ncafé,0.001625,mm",
        "file;pixel_size_um\na/one;0,65\ncafé;1,625",
    ],
)
def test_ways_to_give_a_pixel_size(text):
    assert applied(text)[2].pixel_size_um == 1.625


def test_a_missing_size_and_lookalike_groups():
    text = b"file,pixel_size,group\na/one,NA,Control\nb/one,1um,control"
    samples, notes = apply_sheet(SAMPLES[:2], text)
    assert [sample.pixel_size_um for sample in samples] == [None, 1]
    assert notes == ["These are counted as different groups: Control and control."]


def test_a_region_for_each_file():
    assert applied('file,region\ncafé,"1, 2, 300"')[2].region == Region(1, 2, 300)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("file,group\none.tif,x", "Line 2: one.tif could be exp/a/one.tif or exp/b/one.tif"),
        ("file,group\ncafé,x\ncafé,y", "Line 3: .* also on line 2"),
        ("file,group\ncofé,x", "Line 2: no image is called cofé"),
        ("file,pixel_size\ncafé,0.65", "Line 2: .* no unit"),
        ("file;pixel_size_nm\ncafé;1,625", "Line 2: .* could mean"),
        ("file;pixel_size_nm\na/one;650,5\ncafé;1.250", "Line 3: .* could mark thousands"),
        ("file,pixel_sise,group\ncafé,1um,x", "pixel_sise"),
        ("file,pixel_size,dpi\ncafé,1um,300", "twice"),
    ],
)
def test_an_ambiguous_sheet_is_refused(text, words):
    with pytest.raises(InvalidTable, match=words):
        applied(text)
