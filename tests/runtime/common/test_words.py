import pytest

from lipread.common.words import same_word


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Stop", "stop"),
        ("STRASSE", "straße"),
        ("caf\u00e9", "CAFE\u0301"),
        (" thank  you", "thank you"),
    ],
)
def test_case_spacing_and_unicode_form_do_not_make_another_word(one, other):
    assert same_word(one, other)


def test_an_accent_does():
    assert not same_word("si", "sí")
