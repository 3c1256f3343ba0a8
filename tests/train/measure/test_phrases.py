import os

from lipread.common.models import MATCHING_VARIABLE, matching_folder
from lipread_train.data.footage import mouths_of
from lipread_train.measure.folds import JAVANESE_FOLDS, models_without
from lipread_train.measure.phrases import listened, taught


def test_each_speaker_is_held_out_of_one_fold(data, tmp_path, monkeypatch):
    monkeypatch.setenv(MATCHING_VARIABLE, str(shipped := matching_folder()))
    held_out = sorted(speaker for fold in JAVANESE_FOLDS.values() for speaker in fold)
    assert held_out == sorted(os.listdir(data / "javanese"))  # noqa: PTH208
    with models_without("j03", tmp_path):
        assert "j03" in JAVANESE_FOLDS[matching_folder().name]
    assert matching_folder() == shipped


def test_real_sentences_are_read_in_other_moods_and_an_untaught_one_is_not(data, tmp_path):
    """The shipped models have seen this speaker, so this guards the path and claims nothing."""
    sentences = sorted((data / "javanese" / "j04").iterdir())
    videos = {each.name: mouths_of(sorted(each.glob("[1-4]*.mp4"))) for each in sentences}
    reader = taught(videos, [0, 2], tmp_path, without="sentence4")
    for sentence, takes in videos.items():
        for mouths in takes[1::2]:
            expected = None if sentence == "sentence4" else sentence
            assert [reading.word for reading in listened(reader, mouths)] == [expected]
