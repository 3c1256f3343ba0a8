from click.testing import CliRunner

from lipread.drawn import Speaker
from lipread_train.measure.taught import main


def test_the_first_takes_are_taught_and_only_the_rest_are_scored(tmp_path):
    for speaker in ("anya", "kate"):
        for letter, word in {"a": "water", "b": "help me"}.items():
            folder = tmp_path / "avletters" / speaker / letter
            folder.mkdir(parents=True)
            # The development speaker's last takes are swapped, so scoring her would show.
            last = {"a": "help me", "b": "water"}[letter] if speaker == "anya" else word
            for take, spoken in enumerate((word, word, last)):
                Speaker(1).say(spoken, take=take).write(folder / f"{take}.mp4", 15, mouth=True)

    def table(*options):
        return CliRunner().invoke(main, [str(tmp_path), "avletters", *options]).output

    assert "26 letters, taught 2x | 100.0% (2 of 2" in table()
    assert "26 letters, taught 2x | 0.0% (0 of 2" in table("--development")
