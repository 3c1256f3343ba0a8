import itertools

import numpy as np
import pytest
from click.testing import CliRunner

from lipread.drawn import Speaker
from lipread.recognise.words.bundle import Bundle
from lipread_train.measure.joining import REST_S, JoinedTakes, Span, events_by_span
from lipread_train.measure.streams import main


@pytest.fixture(scope="module")
def drawn_data(tmp_path_factory):
    root = tmp_path_factory.mktemp("data")
    for word, take in itertools.product(("one", "five"), (1, 2)):
        path = root / "miracl" / "f02" / word / f"0{take}.mp4"
        path.parent.mkdir(parents=True, exist_ok=True)
        Speaker(1).say(word, take=take, rest_s=0.05).write(path, 15, mouth=True)
    sentence = Speaker(1, size=0.42).say("one", rest_s=0.8)
    (root / "grid" / "s1").mkdir(parents=True)
    video = sentence.write(root / "grid" / "s1" / "a.mp4", size_wh=(360, 288))
    _, start_s, end_s = sentence.spans[0]
    video.with_suffix(".align").write_text(f"{start_s * 25000:.0f} {end_s * 25000:.0f} one\n")
    (root / "no-speech").mkdir()
    Speaker(2).say(rest_s=1).write(root / "no-speech" / "a.mp4", size_wh=(360, 288))
    return root


def table(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return dict(line.strip("| ").split(" | ") for line in result.stdout.splitlines()[2:])


def test_takes_are_joined_with_noisy_rest(drawn_data):
    takes = sorted(drawn_data.glob("miracl/*/*/*.mp4"))
    stream = JoinedTakes(takes)
    frames = list(stream)
    assert np.diff([frame.time_s for frame in frames]) == pytest.approx(1 / 15, abs=1e-3)
    assert [span.take for span in stream.spans] == takes
    for one, other in itertools.pairwise(stream.spans):
        assert REST_S[0] <= other.start_s - one.end_s <= REST_S[1] + 0.1
    assert (frames[0].image.astype(int) - frames[1].image).std() == pytest.approx(2.8, abs=0.4)
    assert np.array_equal(list(stream)[-1].image, frames[-1].image)


def test_events_are_matched_by_overlap(tmp_path):
    spans = [Span(tmp_path, 1, 2), Span(tmp_path, 4, 5), Span(tmp_path, 7, 8)]
    assert events_by_span(spans, [(1, 1.4), (1.8, 2.2), (3, 3.3), (7.1, 7.9)]) == [[0, 1], [], [3]]


def test_the_table(drawn_data):
    rows = table(drawn_data, "found", "no-speech", "pauses", "delay")
    assert "4 of 4" in rows["MIRACL, development speakers: found exactly once"]
    assert rows["No speech, 1 videos: words"] == "0 (0 utterances)"
    assert "0 of 2" in rows["GRID's pauses reported as a word"]
    assert "(1 events)" in rows["GRID: from the last word's end to its event"]


def test_accuracy_uses_the_named_takes(drawn_data):
    rows = table(drawn_data, "accuracy", "--fitted", Bundle.from_folder().folder, "--takes", "02")
    assert [" of 2;" in result for result in rows.values()] == [True, True]


def test_real_takes_are_found_once(data):
    rows = table(data, "found", "--every", 10)
    shares = [float(row.partition("%")[0]) for label, row in rows.items() if "once" in label]
    assert len(shares) == 4
    assert min(shares) >= 95
