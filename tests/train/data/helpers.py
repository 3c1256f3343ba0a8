from click.testing import CliRunner

from lipread.drawn import Speaker
from lipread_train.cli.main import main


def run(*arguments):
    return CliRunner().invoke(
        main, [str(argument) for argument in arguments], catch_exceptions=False
    )


def touch(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return root


def draw(path, word, take=0, *, seed=1, mouth=True):
    path.parent.mkdir(parents=True, exist_ok=True)
    said = Speaker(seed, size=0.5).say(word, take=take, rest_s=0.4)
    return said.write(path, size_wh=None if mouth else (240, 180), mouth=mouth)
