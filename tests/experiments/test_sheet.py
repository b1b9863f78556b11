import pytest

from texture_scale.errors import InvalidTable
from texture_scale.experiments.samples import Selection, samples_of
from texture_scale.experiments.sheet import apply_sheet
from texture_scale.image.region import Region

SAMPLES = samples_of(["exp/a/one.tif", "exp/b/one.tif", "exp/b/cafe\u0301.ome.tif"], Selection())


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
    assert applied(text)[2].selection.pixel_size_um == 1.625


def test_a_missing_size_and_lookalike_groups():
    text = b"file,pixel_size,group\na/one,NA,Control\nb/one,1um,control"
    samples, notes = apply_sheet(SAMPLES[:2], text)
    assert [sample.selection.pixel_size_um for sample in samples] == [None, 1]
    assert notes == ["These are counted as different groups: Control and control."]


@pytest.mark.parametrize("size", ["1,250.5", "1.250,5", "1\u00a0250,5", "1250.5"])
def test_thousands_are_read_and_a_no_break_space_makes_no_second_group(size):
    text = f'file,Pixel size (nm),group\na/one,"{size}",wild\u00a0type\nb/one,"{size}",wild type'
    found = {(s.group, s.selection.pixel_size_um) for s in applied(text)[:2]}
    assert found == {("wild type", 1.2505)}


def test_replicates_and_options():
    first, second, _ = applied("file,replicate,colour\na/one,3.0,Red\nb/one,NA,")
    assert (first.replicate, first.selection.colour) == ("3", "red")
    assert (second.replicate, second.selection.colour) == (None, "auto")


def test_a_column_that_only_shares_an_options_name_is_left_alone():
    text = b"file,group,specimen,colour\na/one,x,S1,red\nb/one,x,S2,navy"
    samples, notes = apply_sheet(SAMPLES[:2], text)
    assert [sample.selection for sample in samples] == [Selection()] * 2
    assert ["is not used" in note for note in notes] == [True, True]


def test_a_mask_is_found_from_the_sheet_and_is_no_sample(tmp_path):
    (tmp_path / "masks").mkdir()
    (tmp_path / "masks/1.png").touch()
    (sheet := tmp_path / "sheet.csv").write_text("file,mask\n1.png,masks\\1.png")
    found = samples_of(["1.png", "masks/1.png"], Selection())
    [sample], notes = apply_sheet(found, sheet, str(tmp_path))
    assert (sample.selection.mask, notes) == (str(tmp_path / "masks/1.png"), [])


def test_an_uploaded_sheet_cannot_name_a_file_on_disk():
    with pytest.raises(InvalidTable, match="no image called"):
        applied(f"file,mask\ncafé,{__file__}")


def test_a_region_for_each_file():
    assert applied('file,region\ncafé,"1, 2, 300"')[2].selection.region == Region(1, 2, 300)
    assert applied("file,region\ncafé,1 2 300 400")[2].selection.region == Region(1, 2, 300, 400)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("file,group\none.tif,x", "Line 2: one.tif could be exp/a/one.tif or exp/b/one.tif"),
        ("file,group\ncafé,x\ncafé,y", "Line 3: .* also on line 2"),
        ("file,group\ncofé,x", "Line 2: no image is called cofé"),
        ("file,pixel_size\ncafé,0.65", "Line 2: .* no unit"),
        ("file;pixel_size_nm\ncafé;1,625", "Line 2: .* could mean"),
        ("file;pixel_size_nm\na/one;650,5\ncafé;1.250", "Line 3: .*1.250"),
        ("file,pixel_sise,group\ncafé,1um,x", "pixel_sise"),
        ("file,mask\ncafé,gone.png", "Line 2: there is no image called 'gone.png'"),
        ("file,pixel_size,dpi\ncafé,1um,300", "twice"),
    ],
)
def test_an_ambiguous_sheet_is_refused(text, words):
    with pytest.raises(InvalidTable, match=words):
        applied(text)
