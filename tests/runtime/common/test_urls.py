import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread.common.urls import is_url, without_secrets


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("rtsp://cam:554/live", "rtsp://cam:554/live"),
        ("rtsp://admin:hunter2@cam/live", "rtsp://***@cam/live"),
        ("rtsp://admin:a/b#c@d@cam/live", "rtsp://***@cam/live"),
        ("http://cam/video?user=a&pwd=hunter2", "http://cam/video?***"),
        ("rtsp://cam/user=admin_password=hunter2", "rtsp://cam/user=***"),
    ],
)
def test_hides_only_what_may_be_secret(url, shown):
    assert without_secrets(url) == shown


@given(st.text("ab/@:?#=%\n"), st.sampled_from(["rtsp://u:{}@cam/live", "http://cam/v?pwd={}"]))
def test_no_end_of_a_password_shows(middle, template):
    assert "Z" not in without_secrets(template.format(f"Z{middle}Z"))


@pytest.mark.parametrize("name", ["a:b.mp4", "C://clips/a.mp4", "picam", "clips/http://a"])
def test_file_names_are_not_urls(name):
    assert not is_url(name)
