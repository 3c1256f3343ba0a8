import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread.common.errors import LipreadError
from lipread_train.data.clips import Clip
from lipread_train.data.layouts import list_clips


@pytest.mark.parametrize(
    "text",
    [
        "file,word,speaker,start,end\nv/a.mp4,thé vert,ann,1.5,62\n",
        "\ufeffFile;Word;Speaker;Start;End;\r\nv\\a.mp4;thé vert;ann;1,5;62;\r\n;;;;;\r\n",
        "word\tfile\tend\tstart\tspeaker\tnote\nthé vert\tv/a.mp4\t1:02\t0:00:01.5\tann\tx\n",
        '"file", "word", "speaker", "start", "end"\n"v/a.mp4", " thé  vert", ann ,"1,5",62.0',
        "sep=;\nMy takes\n\nfile;word;speaker;start (s);end (s)\nv/a.mp4;thé vert;ann;1.5;62\n",
    ],
)
def test_spreadsheet_forms_give_one_clip(tmp_path, text):
    (tmp_path / "Takes.CSV").write_bytes(text.encode())
    for data in (tmp_path, tmp_path / "Takes.CSV"):
        listing = list_clips(data)
        assert listing.clips == [Clip(tmp_path / "v/a.mp4", "thé vert", "ann", 1.5, 62.0)]
        assert not listing.skipped


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("b.mp4,,,", "the word is missing"),
        ("b.mp4,no,soon,", "'soon' is not a time"),
        ("b.mp4,no,-1,", "'-1' is not a time"),
        ("b.mp4,no,2,1", "end must be later than start"),
        ("b.mp4,no,1,5,2,5", "more cells than"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_kept(tmp_path, row, cause):
    (tmp_path / "m.csv").write_text(f"file,word,start,end\na.mp4,yes\n{row}\n")
    listing = list_clips(tmp_path)
    assert [clip.word for clip in listing.clips] == ["yes"]
    assert f"line 3: {cause}" in listing.skipped[0].cause


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_named_and_not_passed_over(tmp_path, encoding):
    (tmp_path / "m.csv").write_text("file,word\na.mp4,thé\n", encoding=encoding)
    with pytest.raises(LipreadError, match="CSV UTF-8"):
        list_clips(tmp_path)


def test_a_missing_header_is_named(tmp_path):
    (tmp_path / "m.csv").write_text("a.mp4,yes\n")
    with pytest.raises(LipreadError, match="names the columns"):
        list_clips(tmp_path / "m.csv")


@given(st.text('ab1.:,;"\t\r\n\0é -', max_size=60))
def test_any_manifest_gives_sound_clips_or_a_message(tmp_path_factory, body):
    path = tmp_path_factory.getbasetemp() / "fuzzed.csv"
    path.write_bytes(f"file,word,start,end\n{body}".encode())
    try:
        clips = list_clips(path).clips
    except LipreadError as error:
        assert path.name in str(error)
    else:
        assert all(c.word and (c.end_s is None or c.end_s > (c.start_s or 0)) for c in clips)
