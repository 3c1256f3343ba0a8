"""The manual's pages, and the examples in them."""

import re

from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("models/*/*/*.md")]


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    return [page for page in PAGES if examples(page, language)]


def name_of(page):
    return page.relative_to(ROOT).as_posix()
