"""The guard and the writer that every command's files go through."""

import errno
import os
from pathlib import PurePath, PureWindowsPath

import pytest

from texture_scale_app.batch.pictures import mirrored
from texture_scale_app.outputs import CannotWrite, OutputConflict, claim, in_words, replacing, write


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.csv").write_text("mine")
    return tmp_path / "mine.csv"


def test_a_file_is_replaced_only_when_asked(mine):
    with pytest.raises(OutputConflict, match=r"already exists.*--overwrite"):
        claim([None, mine])
    claim([mine, mine.parent / "new/folder/rows.csv"], ["missing.png", None], overwrite=True)
    assert list(mine.parent.iterdir()) == [mine]


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_input_is_never_an_output_under_any_name(mine, link):
    link(mine, alias := mine.with_name("alias.csv"))
    with pytest.raises(OutputConflict, match="is an input"):
        claim([alias], [str(mine)], overwrite=True)


def test_outputs_are_distinct_regular_files(tmp_path):
    with pytest.raises(OutputConflict, match="same file"):
        claim([tmp_path / "a.csv", tmp_path / "b/../a.csv"])
    with pytest.raises(OutputConflict, match="not a regular file"):
        claim([tmp_path], overwrite=True)


def test_a_place_that_cannot_be_written_is_refused_in_words(mine):
    (loop := mine.with_name("loop")).symlink_to("loop")
    for path, words in [(loop, "back to itself"), (mine / "x.csv", "a file stands where a folder")]:
        with pytest.raises(CannotWrite, match=words):
            claim([path], overwrite=True)
    assert in_words(OSError(errno.ENOENT, "No such file", "a.csv")) == "a.csv: no such file."


def test_a_failed_write_leaves_the_old_file_and_nothing_else(mine):
    with pytest.raises(CannotWrite, match="the disk is full"), replacing(mine) as draft:
        draft.write_text("ha")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert [path.read_text() for path in mine.parent.iterdir()] == ["mine"]


def test_a_write_keeps_links_and_permissions_and_makes_folders(mine):
    mine.chmod(0o600)
    (link := mine.with_name("link.csv")).symlink_to(mine)
    write(link, "µ\r\n")
    assert (mine.read_bytes(), mine.stat().st_mode & 0o777) == ("µ\r\n".encode(), 0o600)
    write(deep := mine.parent / "a/b/c", b"x")
    assert deep.read_bytes() == b"x"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ([r"C:\exp\a\1.png", r"C:\exp\b\1.png"], ["a/1.png", "b/1.png"]),
        (
            [r"C:\a\1.png", r"D:\a\1.png", r"\\nas\lab\1.png"],
            ["C/a/1.png", "D/a/1.png", "nas_lab/1.png"],
        ),
    ],
)
def test_pictures_mirror_their_inputs_across_drives(files, expected):
    names = mirrored([PureWindowsPath(file) for file in files])
    assert list(names.values()) == [PurePath(name) for name in expected]
