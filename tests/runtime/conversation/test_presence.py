import pytest

from lipread.conversation.presence import FacePresence
from lipread.face.mouths import Mouth
from lipread.outputs.hints import TeachHint
from tests.runtime.conversation.support import IMAGE, heard


@pytest.mark.parametrize(
    ("timeline", "losses"),
    [
        ("..........", 0),
        ("F.........", 0),
        ("FFFF..FFFF", 0),
        ("FFFF..............", 1),
        ("FFFF......F.......", 1),
        ("FFFF......FFFF......", 2),
    ],
)
def test_a_lost_face_is_told_once_and_only_after_it_had_settled(timeline, losses):
    presence = FacePresence()
    mouths = [Mouth(i / 2, IMAGE if mark == "F" else None) for i, mark in enumerate(timeline)]
    assert sum(map(presence.just_lost, mouths)) == losses


def test_the_hint_names_the_profile_in_use():
    hint = TeachHint("Anna B")
    texts = [hint.after(heard(None)[0]) for _ in range(5)]
    assert "lipread teach --profile 'Anna B'" in texts[-1]
