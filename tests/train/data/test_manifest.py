import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread.common.errors import LipreadError
from lipread_train.data.clips import Clip
from lipread_train.data.layouts import list_clips
from tests.train.data.helpers import touch


@pytest.mark.parametrize(
    "text",
    [
        "file,word,speaker,start,end\nv/a.mp4,thé vert,ann,1.5,62\n",
        "\ufeffFile;Word;Speaker;Start;End;\r\nv\\a.mp4;thé vert;ann;1,5;62;\r\n;;;;;\r\n",
        "word\tfile\tend\tstart\tspeaker\tnote\nthé vert\tv/a.mp4\t1:02\t0:00:01.5\tann\tx\n",
        '"file", "word", "speaker", "start", "end"\n"v/a.mp4", " thé  vert", ann ,"1,5",62.0',
        "sep=;\nMy takes\n\nfile;word;speaker;start (s);end (s)\nv/a.mp4;thé vert;ann;1.5;62\n",
        "File,Word,Speaker name,Start time,End time\nv/a.mp4,thé vert,ann,1.5 s,62\n",
        "filename,phrase,speaker_id,start_time,endTime\nv/a.mp4,thé vert,ann,1.50E+00,6.2e1\n",
        "Video file,Label,Person,Begin (ms),End [ms]\nv/a.mp4,thé vert,ann,1500,62000\n",
        'file,word,text,speaker,start,end,note\nv/a.mp4,thé vert,x,ann,1.5,62,"two\nlines"',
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
        ("b.mp4,,,", "2 (word): the word is missing"),
        ("b.mp4,no,soon,", "3 (start): 'soon' is not a time"),
        ("b.mp4,no,-1,", "3 (start): '-1' is not a time"),
        ("b.mp4,no,1,1:75", "4 (end): '1:75' is not a time"),
        ("b.mp4,no,2,1", "4 (end): end must be later than start"),
        ("b.mp4,no,1,5,2,5", "5: one cell too many"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_kept(tmp_path, row, cause):
    (tmp_path / "m.csv").write_text(f"file,word,start,end\na.mp4,yes\n{row}\n")
    listing = list_clips(tmp_path)
    assert [clip.word for clip in listing.clips] == ["yes"]
    assert f"line 3, column {cause}" in listing.skipped[0].cause


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ('file,word\na.mp4,a\nb.mp4,"b\nc.mp4,c\nd.mp4,d\n', "line 3, column 2 (word): this quote"),
        ('file,word,speaker\na.mp4,"a,ann', "line 2, column 2 (word): this quote"),
        ('file,word,note\na.mp4,a,"x\nb.mp4,b,y"\n', "line 2, column 3 (note): this quote"),
        ("Takes\nfile,word,start frame,end frame\na.mp4,a,1,9", "line 2, column 3 (start frame)"),
        ("file,word,strat,end\na.mp4,a,1,2", "line 1, column 3 (strat)"),
        ("file,word,speakr\na.mp4,a,ann", "line 1, column 3 (speakr)"),
        ("file,word,Word\na.mp4,a,b", "line 1, column 3 (Word): a second"),
        ("file,word,Anfang,Schluss\na.mp4,a,1.5,2.5", "line 1, column 3 (Anfang)"),
        ("file,word,start,duration\na.mp4,a,1.5,0.5", "line 1, column 4 (duration)"),
    ],
)
def test_what_puts_other_rows_in_doubt_is_refused_by_line_and_column(tmp_path, text, place):
    (tmp_path / "m.csv").write_text(text)
    with pytest.raises(LipreadError) as refusal:
        list_clips(tmp_path)
    assert place in str(refusal.value)


def test_a_time_is_not_taken_for_a_speaker_and_unused_columns_are_named(tmp_path, capsys):
    (tmp_path / "m.csv").write_text("file,word,speaker,start,end,take\na.mp4,a,1.5,2.5\n")
    assert "line 2, column 3 (speaker)" in list_clips(tmp_path).skipped[0].cause
    assert capsys.readouterr().err.endswith("not used: take\n")


def test_negatives_are_rows_or_a_folder_beside_it(tmp_path):
    touch(tmp_path, "_ignore/c.mp4", "_ignore/d.mp4")
    (tmp_path / "m.csv").write_text("file,word\na.mp4,yes\nb.mp4,_ignore\n_ignore/c.mp4,\n")
    clips = list_clips(tmp_path).clips
    assert [clip.path.stem + clip.word for clip in clips] == ["ayes", "b", "c", "d"]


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
