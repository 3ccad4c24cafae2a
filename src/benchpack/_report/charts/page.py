"""One HTML file that holds all it needs, and whose policy lets it fetch nothing."""

import base64
import hashlib
from collections.abc import Sequence
from pathlib import Path

from benchpack._report.charts.markup import Content, Html, tag

_HERE = Path(__file__).parent
_STYLES = [_HERE / "theme.css", _HERE / "page.css"]
_SCRIPTS = [_HERE / "vendor/chart.umd.min.js", _HERE / "theme.js", _HERE / "draw.js"]


def page(
    title: str,
    *body: Content,
    subtitle: Content = None,
    navigation: Content = None,
    assets: Sequence[Path] = (),
) -> str:
    """`assets` are more .css and .js files; scripts run in order, once the body is there."""
    styles = [_read(path) for path in (*_STYLES, *assets) if path.suffix == ".css"]
    scripts = [_read(path) for path in (*_SCRIPTS, *assets) if path.suffix == ".js"]
    policy = (
        f"default-src 'none'; script-src {_hashes(scripts)}; style-src {_hashes(styles)};"
        " img-src data:; base-uri 'none'; form-action 'none'"
    )
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("link", rel="icon", href="data:,"),
        tag("title", title),
        (tag("style", Html(style)) for style in styles),
    )
    switch = tag("button", "Theme", id="theme", type="button")
    heading = tag("div", tag("h1", title), tag("p", subtitle, class_="lead"))
    content = tag(
        "body",
        tag("header", heading, switch),
        tag("nav", navigation, aria_label="Sections") if navigation else None,
        tag("main", body),
        (tag("script", Html(script)) for script in scripts),
    )
    return f"<!doctype html>\n{tag('html', head, content, lang='en')}\n"


def _read(path: Path) -> str:
    return path.read_text("utf-8").partition("//# sourceMappingURL=")[0]


def _hashes(texts: Sequence[str]) -> str:
    digests = (base64.b64encode(hashlib.sha256(text.encode()).digest()) for text in texts)
    return " ".join(f"'sha256-{digest.decode()}'" for digest in digests)
