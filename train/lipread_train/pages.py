"""Self-contained HTML pages, from the templates beside this file."""

from pathlib import Path
from typing import Any

import jinja2

from lipread.common.words import printable


def render_page(template: str, **values: Any) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        # A file name that is not valid Unicode cannot be written as it is.
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    return environment.get_template(template).render(values).encode()
