"""The shell that every page shares: one file, escaped by default, and barred from the network."""

import base64
import hashlib
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

_LOADER = PackageLoader("keyx_spark.report")
_TEMPLATES = Environment(
    loader=_LOADER,
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {
    "ensure_ascii": False,
    "allow_nan": False,
    "separators": (",", ":"),
}
_TEMPLATES.filters["number"] = lambda value, digits=0: f"{value:,.{digits}f}"
_TEMPLATES.filters["percent"] = lambda share, digits=1: f"{share:.{digits}%}"


def render_page(
    template: str, *, title: str, script: str | None = None, data: Any = None, **context: Any
) -> bytes:
    """A file of templates/ that extends page.html, as UTF-8.

    `script` names a file of templates/, the only script that the page may run. It finds `data`
    as JSON in the element with the id "data".
    """
    policy = "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; "
    policy += "style-src 'unsafe-inline'"
    code = _source(script) if script else None
    if code:
        digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
        policy += f"; script-src 'sha256-{digest}'"
    page = _TEMPLATES.get_template(template).render(
        title=title, policy=policy, style=_source("page.css"), script=code, data=data, **context
    )
    return page.encode(errors="replace")


def _source(name: str) -> Markup:
    # A browser hashes a script after it has normalised the line ends.
    return Markup(_LOADER.get_source(_TEMPLATES, name)[0].replace("\r\n", "\n"))
