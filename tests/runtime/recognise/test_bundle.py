import dataclasses
import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lipread_models
from lipread import LipReader, LipreadError
from lipread.drawn import DIGITS
from lipread.recognise.words.bundle import (
    CHAIN_FILE,
    DESCRIPTION_FILE,
    FORMAT_VERSION,
    NETWORK_FILE,
    Bundle,
)
from tests.runtime.recognise.test_vocabulary import UTTERANCE

SHIPPED = json.loads((lipread_models.DIGITS / DESCRIPTION_FILE).read_bytes())
FIELDS = [(name,) for name in SHIPPED] + [
    (part, name) for part in ("preprocessing", "thresholds", "chain") for name in SHIPPED[part]
]
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=4,
)


def copy_bundle(folder, **changes):
    for name in (NETWORK_FILE, CHAIN_FILE):
        shutil.copy(lipread_models.DIGITS / name, folder)
    (folder / DESCRIPTION_FILE).write_text(json.dumps(SHIPPED | changes))
    return folder


def test_the_shipped_bundle_knows_grid_and_has_the_digits_active():
    bundle = Bundle.from_folder()
    assert (len(bundle.words), bundle.active) == (51, DIGITS)
    assert len(bundle.network) <= 1_500_000


def test_what_is_written_is_read_back(tmp_path):
    bundle = dataclasses.replace(Bundle.from_folder(), folder=tmp_path, training={"name": "café"})
    bundle.write()
    assert Bundle.from_folder(tmp_path) == bundle


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    with pytest.raises(LipreadError, match="upgrade lipread"):
        LipReader(copy_bundle(tmp_path, format_version=FORMAT_VERSION + 1, words=None))


@pytest.mark.parametrize("name", [DESCRIPTION_FILE, NETWORK_FILE, CHAIN_FILE])
@pytest.mark.parametrize("kept", [None, 0, 0.5])
def test_a_missing_empty_or_cut_off_file_is_refused(tmp_path, name, kept):
    file = copy_bundle(tmp_path) / name
    if kept is None:
        file.unlink()
    else:
        file.write_bytes(file.read_bytes()[: int(kept * file.stat().st_size)])
    with pytest.raises(LipreadError, match=r"damaged|not a model bundle"):
        LipReader(tmp_path)


@pytest.mark.parametrize("name", [NETWORK_FILE, CHAIN_FILE])
def test_one_flipped_bit_in_the_weights_is_noticed(tmp_path, name):
    content = bytearray((copy_bundle(tmp_path) / name).read_bytes())
    content[len(content) // 2] ^= 1
    (tmp_path / name).write_bytes(content)
    with pytest.raises(LipreadError, match="checksum"):
        LipReader(tmp_path)


@pytest.mark.parametrize(
    "network",
    [b"not a graph", (lipread_models.MTCNN / "rnet.tflite").read_bytes()],
    ids=["junk", "other"],
)
def test_a_network_that_does_not_match_is_refused(tmp_path, network):
    dataclasses.replace(Bundle.from_folder(), folder=tmp_path, network=network).write()
    with pytest.raises(LipreadError, match="does not load or does not match"):
        LipReader(tmp_path)


@given(st.sampled_from(FIELDS), JSON_VALUES)
def test_any_value_in_any_field_reads_or_is_refused_in_one_line(tmp_path_factory, field, value):
    name, *inner = field
    change = {name: SHIPPED[name] | {inner[0]: value} if inner else value}
    folder = tmp_path_factory.getbasetemp() / "fuzzed-bundle"
    folder.mkdir(exist_ok=True)
    try:
        reader = LipReader(copy_bundle(folder, **change))
    except LipreadError as error:
        assert "\n" not in str(error)
    else:
        assert 0 <= reader.read_utterance(UTTERANCE).confidence <= 1
