import io

import pandas as pd
import pytest

from texture_scale.errors import InvalidTable
from texture_scale.tables import BOM, csv_text, read_grid, read_rows
from texture_scale.tables.names import FileNames

CLEAN = "file,pixel_size\nContrôle 1.tif,0.65 µm\nb.tif,12 nm\n"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode(),
        f'sep=,\n"My plate, 3 May"\n\n{CLEAN},\n{CLEAN.splitlines()[0]}\n'.encode(),
        CLEAN.replace("file,pixel_size", '" File ", "Pixel Size"')
        .replace(",", " , ")
        .replace('" ,', '",')
        .encode(),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(data):
    assert [row.cells for row in read_rows(data, ["file", "pixel_size"])] == [
        {"file": "Contrôle 1.tif", "pixel_size": "0.65 µm"},
        {"file": "b.tif", "pixel_size": "12 nm"},
    ]


@pytest.mark.parametrize(
    ("group", "encoding"),
    [
        *((text, "cp1252") for text in ("10 µM", "37°C", "10 µM 37°C", "40× oil", "µm²", "señal")),
        *((text, "mac_roman") for text in ("10 µM", "37°C", "Größe")),
        ("žlutá", "cp1250"),
        ("опыт 37°C", "cp1251"),
        *((text, "cp932") for text in ("対照群", "テスト")),
        ("실험 1", "cp949"),
        ("对照组", "gb18030"),
    ],
)
def test_short_sheets_in_old_code_pages(group, encoding):
    data = f"file;group\r\na.tif;{group}\r\nb.tif;{group}\r\n".encode(encoding)
    assert read_rows(data, ["file"])[0]["group"] == group


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "header row.*file"),
        (b"file,size\n", "no rows"),
        (b"file,size\n\na.tif,0,65\n", "Line 3: there are more cells"),
        (b"file,size\n,1\n", "Line 2: file is empty"),
        (b'file,size\n"a.tif,1\nb.tif,2\n', "Line 2: a quoted value"),
        (b"file,size,Size\na,1,2\n", "two columns are size"),
        (b"PK\x03\x04", "save it as CSV"),
    ],
)
def test_malformed_tables_name_the_cause(data, words):
    with pytest.raises(InvalidTable, match=words):
        read_rows(data, ["file"])


def test_a_grid_is_not_split_at_decimal_commas():
    assert read_grid(b"1;0,5\n\n0,5;1\n") == [(1, ["1", "0,5"]), (3, ["0,5", "1"])]
    assert read_grid(b"a;b,c\n1,2\n") == [(1, ["a;b", "c"]), (2, ["1", "2"])]


def test_numbers():
    comma, doubtful, word = read_rows(b"x;y\n-0,65;\n1,234;1,234\nnan;\n", ["x"])
    assert (comma.number("x"), doubtful.number("x")) == (-0.65, 1.234)
    with pytest.raises(InvalidTable, match=r"Line 3.*1234 or 1\.234"):
        doubtful.number("y")
    with pytest.raises(InvalidTable, match="not a number"):
        word.number("x")


def test_cells_that_look_alike_are_alike():
    text = "group\nwild type é\nwild\u00a0type e\u0301\n\u200bwild type é\u00a0\n"
    assert {row["group"] for row in read_rows(text.encode(), ["group"])} == {"wild type é"}


FILES = ["top/a.tif", "top/x/a.tif", "top/x/Cafe\u0301.ome.tif", "top/007.png", "top/y/b.png"]
FILES += ["top/y/b.tif", "top/c.png", "top/C.png"]


@pytest.mark.parametrize(
    ("name", "index"),
    [
        *((name, 0) for name in ("a.tif", "A", "./top/a.tif", "/home/me/top/a.tif")),
        *((name, 1) for name in ("x/a", "X\\a.tif", "D:\\data\\top\\x\\a.tif")),
        *((name, 2) for name in ("café", "Café.ome", "x/CAFÉ.ome.tif")),
        *((name, 3) for name in ("007", "7", "7.0", "7.000e+00")),
        ("b.tif", 5),
        ("c.png", 6),
        ("C.png", 7),
    ],
)
def test_a_file_is_found_however_a_table_names_it(name, index):
    assert FileNames(FILES, "/home/me").find(name, 2) == index


@pytest.mark.parametrize(
    ("name", "words"),
    [("b", "could be top/y/b.png or top/y/b.tif"), ("y/a.tif", "no image"), ("..", "no image")],
)
def test_a_name_that_fits_several_files_or_none(name, words):
    with pytest.raises(InvalidTable, match=f"Line 2: .*{words}"):
        FileNames(FILES).find(name, 2)


def test_a_sheet_for_several_folders_gives_each_its_own_rows():
    rows = read_rows(b"file\nday1/a.tif\nday2/a.tif\nday2/b.tif\nc.tif\n", ["file"])
    found = FileNames(["a.tif", "b.tif"], "/data/day1").rows_by_file(rows, "file")
    assert found == {0: [rows[0]], 1: [rows[2]]}


def test_text_never_starts_a_formula_and_reads_back_unchanged():
    names = ["=1+1.png", "@a", "-b", "+c", "'=d", "e;=1", 'f,"g"\nh', "µ"]
    data = (BOM + csv_text(["file", "jnd"], [{"file": n, "jnd": -1.5} for n in names])).encode()
    table = pd.read_csv(io.BytesIO(data))
    assert list(table.file[:6]) == ["'=1+1.png", "'@a", "'-b", "'+c", "''=d", "e;'=1"]
    assert (table.jnd == -1.5).all()
    assert [row["file"] for row in read_rows(data, ["file"])] == names
