"""The measures of agreement, and the tables of people's judgements."""

from itertools import combinations

import numpy as np
import pytest

from tests.needs import need_data
from texture_scale.errors import InvalidTable
from texture_scale.matching import measures
from texture_scale.matching.judgements import read_matrix, read_pairs_of_pairs

IMAGES = ["a.png", "b.png", "more/c.tif"]
EXPECTED = np.array([[0, 0.8, 0.1], [0.8, 0, 0.25], [0.1, 0.25, 0]])


def symmetric(size, seed, levels=10**9):
    upper = np.triu(np.random.default_rng(seed).integers(levels, size=(size, size)), 1)
    return (upper + upper.T).astype(float)


def test_g_is_one_for_equal_lists_and_zero_for_disjoint_ones():
    human = symmetric(21, 0)
    assert measures.g_measure(human**3, human, 10) == 1
    assert measures.g_measure(-human, human, 10) == 0


def test_g_of_a_worked_example():
    human = -np.abs(np.subtract.outer(*[np.array([0.0, 1, 3, 7])] * 2))
    computed = human.copy()
    computed[0] = [0, -9, -1, -2]
    # The first query's top two go from (1, 2) to (2, 3): ranks move by 2, 1 and 1, out of 6.
    assert measures.g_measure(computed, human, 2) == pytest.approx(1 - 4 / 6 / 4)


def test_pair_agreement_counts_a_tie_as_half():
    trials = np.array([[0, 1, 0, 2], [1, 0, 1, 2], [0, 2, 1, 2], [0, 1, 1, 0]])
    assert measures.pair_agreement(EXPECTED, trials) == 2.5 / 4


def test_matrix_agreement_equals_listing_every_trial():
    computed, human = symmetric(9, 1, levels=6), symmetric(9, 2, levels=4)
    pairs = sorted(combinations(range(9), 2), key=lambda pair: -human[pair])
    trials = np.array([(*p, *q) for p, q in combinations(pairs, 2) if human[p] > human[q]])
    expected = measures.pair_agreement(computed, trials)
    assert measures.matrix_agreement(computed, human) == pytest.approx(expected)
    assert measures.matrix_agreement(np.ones((9, 9)), human) == 0.5


def test_an_image_is_not_its_own_neighbour():
    assert measures.nearest(EXPECTED + np.eye(3), 1).tolist() == [[1], [0], [1]]


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c\na,1,.8,.1\nb,.8,1,.25\nc,.1,.25,1",
        "file,A.PNG,b.png,more\\c.tif\nc,.1,.25,1\na,1,.8,.1\nb,.8,1,.25",
        "a,b,c\n1,.8,.1\n.8,1,.25\n.1,.25,1",
        "a,b,c\na,1,.8,.1\nb,.8,1,.25\nc,.1,.25,1",
        "b,file,c,a,notes\n.8,a,.1,1,rough\n1,b,.25,.8,\n.25,c,1,.1,new",
        "a,1,.8,.1\nb,.8,1,.25\nc,.1,.25,1",
        "1,2,3\n1,.8,.1\n.8,1,.25\n.1,.25,1",
        "1.00E+00,2.00E+00,3.00E+00\n1,8E-01,.1\n.8,1,.25\n.1,.25,1",
        ",0,1,2\n0,1,.8,.1\n1,.8,1,.25\n2,.1,.25,1",
        "1,.8,.1\n.8,1,.25\n.1,.25,1",
        "Sorting study\n\n;a;b;c;\na;1,000;0,800;0,100;\nb;0,800;1,000;0,250;\nc;0,1;0,25;1;\nEnd",
        ",a,b,c\na\nb,.8\nc,.1,.25",
        ",a,b,c\na,NA,.8,.1\nb,NA,NA,.25\nc,NA,NA,NA",
        ",a,b,c\na,1,.9,.1\nb,.7,1,.25\nc,.1,.25,1",
    ],
)
def test_every_layout_gives_the_same_matrix(text):
    images, matrix = read_matrix(text.encode(), IMAGES)
    assert sorted(images) == [0, 1, 2]
    assert matrix == pytest.approx(EXPECTED[np.ix_(images, images)])


def test_numbers_are_file_names_where_files_have_them():
    text = b"1,2,3\n1,.8,.1\n.8,1,.25\n.1,.25,1"
    assert read_matrix(text, ["x/003.png", "y/001.png", "y/002.png"])[0] == [1, 2, 0]


def test_a_numbered_edge_follows_the_named_one():
    for text in (
        b",c,a,b\n0,1,.1,.25\n1,.1,1,.8\n2,.25,.8,1",
        b",0,1,2\nc,1,.1,.25\na,.1,1,.8\nb,.25,.8,1",
    ):
        images, matrix = read_matrix(text, IMAGES)
        assert images == [2, 0, 1]
        assert matrix == pytest.approx(EXPECTED[np.ix_(images, images)])


def test_distances_are_turned_round():
    text = b"a,b,c\n0,.8,.1\n.8,0,.25\n.1,.25,0"
    assert read_matrix(text, IMAGES, distances=True)[1] == pytest.approx(-EXPECTED)
    with pytest.raises(InvalidTable, match="Add --distances"):
        read_matrix(text, IMAGES)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "3 images or more"),
        ("a,b,z\n1,.8,.1\n.8,1,.25\n.1,.25,1", "Line 1: there is no image called 'z'"),
        ("a,b,a\n1,.8,.1\n.8,1,.25\n.1,.25,1", "a.png has two rows or columns"),
        ("a,b,c\n1,.8,.1\n.8,1,high\n.1,.25,1", "Line 3: value 3 is 'high'"),
        (",a,b,c\na,1,.8,\nb,.8,1,.25\nc,,.25,1", "Line 2: a.png with more/c.tif has no value"),
        (",a,b,c\na,1,.8,.1\nb,.8,1,.25", "not square"),
        ("a,b,c\n1,.8,.1\n.8,1,.25", "not square"),
        ("1,2,3\n1,.8,.1\n.8,1,.25", "not square"),
        (",a,b,c\na,1,.8,.1\nb,.8,1,.25\nc,.1,.25,1\nTotal,2,2,1", "not square"),
        ("a,b,c\n1,1,1\n1,1,1\n1,1,1", "ranks nothing"),
    ],
)
def test_a_faulty_matrix_is_explained(text, message):
    with pytest.raises(InvalidTable, match=message):
        read_matrix(text.encode(), IMAGES)


def test_pairs_are_found_by_name_unless_it_is_ambiguous():
    text = b"Alike A;Alike B;Unlike A;Unlike B;observer\nb;a.png;more/c;a;7\n"
    assert read_pairs_of_pairs(text, IMAGES).tolist() == [[1, 0, 2, 0]]
    with pytest.raises(InvalidTable, match=r"Line 2: b could be b\.png or b\.tif"):
        read_pairs_of_pairs(text, [*IMAGES, "b.tif"])


def test_pertexs_matrix_is_read_as_it_comes():
    path = need_data("pertex") / "similarity.csv"
    images, matrix = read_matrix(path, [f"{number:03}.png" for number in range(1, 335)])
    assert images == list(range(334))
    assert matrix == pytest.approx(np.loadtxt(path, delimiter=",", skiprows=1) - np.eye(334))
