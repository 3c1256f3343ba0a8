import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread.common.errors import LipreadError
from lipread_train.data.grid import read_alignment
from lipread_train.data.layouts import list_clips
from tests.train.data.helpers import touch

ALIGNMENT = "0 12500 sil\n12500 25000 bin\n25000 26000 sp\n26000 37500 nine\n37500 74500 sil\n"


def labels(root):
    return [(clip.speaker, clip.word) for clip in list_clips(root).clips]


def test_speaker_and_word_folders_ignore_strays(tmp_path):
    touch(tmp_path, "ann/yes/1.mp4", "ann/yes/2.MOV", "bo/no/1.webm")
    touch(tmp_path, "notes.csv", "ann/yes/._1.mp4", "ann/yes/a.jpg", "__MACOSX/yes/1.mp4")
    assert labels(tmp_path) == [("ann", "yes"), ("ann", "yes"), ("bo", "no")]
    assert not list_clips(tmp_path).skipped


def test_words_are_phrases_in_any_script_with_one_spelling(tmp_path):
    folders = ["cafe\u0301", "yes%2Fno", "Thank  you", "thank you", "谢谢"]
    touch(tmp_path, *(f"{folder}/1.mp4" for folder in folders), "thank you/2.mp4")
    assert set(labels(tmp_path)) == {("", w) for w in ("café", "yes/no", "thank you", "谢谢")}


def test_speakers_have_one_spelling(tmp_path):
    touch(tmp_path, "Ann/yes/1.mp4", "ann/yes/2.mp4", "ann/no/1.mp4")
    assert {speaker for speaker, _ in labels(tmp_path)} == {"ann"}


@pytest.mark.parametrize(
    "words",
    [["yes/1.mp4"], ["ann/yes/1.mp4"], ["A1_Ann-lips.mat"], ["F01/words/09/01/color_1.jpg"]],
)
def test_every_layout_has_negatives(tmp_path, words):
    touch(tmp_path, *words, "_ignore/a.mp4", "_Ignore/tv/b.mp4", "bo/_ignore/c.mp4")
    listing = list_clips(tmp_path)
    assert [bool(clip.word) for clip in listing.clips] == [True, False, False, False]
    assert ([clip.speaker for clip in listing.clips[1:]], listing.skipped) == (["", "", "bo"], [])


def test_negatives_alone_are_a_data_set_and_an_escaped_name_is_a_word(tmp_path):
    touch(tmp_path, "_ignore/a.mp4")
    assert labels(tmp_path) == labels(tmp_path / "_ignore") == [("", "")]
    assert labels(touch(tmp_path, "%5Fignore/a.mp4")) == [("", "_ignore"), ("", "")]


def test_a_video_at_another_depth_is_named(tmp_path):
    touch(tmp_path, "ann/yes/1.mp4", "ann/no/1.mp4", "ann/intro.mp4")
    listing = list_clips(tmp_path)
    assert len(listing.clips) == 2
    assert listing.skipped == [
        (tmp_path / "ann/intro.mp4", "the other clips are <speaker>/<word>/<clip>")
    ]


def test_linked_folders_are_followed_but_not_in_circles(tmp_path):
    touch(tmp_path, "elsewhere/yes/1.mp4", "set/bo/no/1.mp4")
    (tmp_path / "set/ann").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "set/bo/again").symlink_to(tmp_path / "set")
    assert labels(tmp_path / "set") == [("ann", "yes"), ("bo", "no")]


@pytest.mark.parametrize(
    ("files", "name", "message"),
    [
        ([], "absent", "there is no"),
        ([], ".", "holds no videos"),
        (["a.mp4"], ".", "it has a.mp4"),
        (["a.mp4"], "a.mp4", "not a folder"),
        (["a/b/c/d.mp4"], ".", "it has a/b/c/d.mp4"),
    ],
)
def test_what_is_no_data_set_is_explained(tmp_path, files, name, message):
    with pytest.raises(LipreadError, match=message):
        list_clips(touch(tmp_path, *files) / name)


def test_grid_pairs_alignments_by_name(tmp_path):
    touch(tmp_path, "s5/video/mpg_6000/bbae9n.mpg", "s5/bbaf2n.mpg", "alignments/s6/bbae9n.align")
    (tmp_path / "alignments/s6/bbae9n.align").write_text(ALIGNMENT)
    listing = list_clips(tmp_path)
    assert [(c.speaker, c.word, c.start_s, c.end_s, c.in_sentence) for c in listing.clips] == [
        ("s5", "bin", 0.5, 1.0, True),
        ("s5", "nine", 1.04, 1.5, True),
    ]
    assert listing.skipped == [(tmp_path / "s5/bbaf2n.mpg", "there is no bbaf2n.align for it")]


def test_grid_without_alignments_is_not_taken_for_word_folders(tmp_path):
    listing = list_clips(touch(tmp_path, "s1/bbaf2n.mpg", "s2/lgwt3a.mpg"))
    assert (len(listing.clips), len(listing.skipped)) == (0, 2)


@given(st.binary(max_size=40) | st.text("0123456789- \nab", max_size=40).map(str.encode))
def test_any_alignment_gives_ordered_bounds_or_a_message(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "fuzzed.align"
    path.write_bytes(content)
    try:
        assert all(0 <= start_s < end_s for _, start_s, end_s in read_alignment(path))
    except LipreadError as error:
        assert path.name in str(error)


def test_avletters_names(tmp_path):
    touch(tmp_path, "Lips/A1_Anya-lips.mat", "Lips/Z3_Bill-lips.mat", "Lips/other.mat")
    assert labels(tmp_path) == [("anya", "a"), ("bill", "z")]


def test_miracl_numbers_stand_for_words_and_phrases(tmp_path):
    takes = ["F01/words/09/01", "M02/phrases/04/10"]
    touch(tmp_path, *(f"{t}/{n}" for t in takes for n in ("color_001.jpg", "color_002.jpg")))
    assert labels(tmp_path) == [("f01", "hello"), ("m02", "thank you")]
