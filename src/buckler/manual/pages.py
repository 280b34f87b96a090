"""The manual's pages, read from their Markdown."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin

ADDRESS = "/help"
INDEX = "index"

# A wheel has the manual's files in this package, as pyproject.toml says. A clone has them on top.
_PACKAGED = Path(__file__).parent / "text"
_ROOT = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[3]
PICTURES = _ROOT / "docs" / "images"

_RULE_PAGES = ("fights", "echelon", "24-system")
_RULE_NUMBER = re.compile(r"[A-Z]\d+\b")


class Section(NamedTuple):
    """A heading, and the plain text under it as far as the next one."""

    heading: str
    level: int
    address: str
    paragraphs: tuple[str, ...]


class Page(NamedTuple):
    name: str
    html: str
    sections: tuple[Section, ...]
    links: tuple[tuple[str, str], ...]
    """The address of each link and picture, after the heading that it stands under."""

    @property
    def title(self) -> str:
        return self.sections[0].heading

    @property
    def address(self) -> str:
        return _address(self.name)


def _address(name: str) -> str:
    return ADDRESS if name == INDEX else f"{ADDRESS}/{name}"


@cache
def files() -> dict[str, Path]:
    """Each page's Markdown, by the page's name."""
    paths = [*sorted((_ROOT / "docs").glob("*.md")), _ROOT / "CHANGELOG.md"]
    return {path.stem.lower(): path for path in paths}


def _served(link: str) -> str:
    """The address at the table of a link that was written for the files."""
    path, mark, anchor = link.partition("#")
    if path.endswith(".md"):
        return _address(posixpath.basename(path).removesuffix(".md").lower()) + mark + anchor
    return f"{ADDRESS}/{link}" if path.startswith("images/") else link


def _fence(renderer: RendererHTML, tokens: Sequence[Token], at: int, *rest: Any) -> str:
    """A block that is a file has the file's name above it."""
    _, _, file = tokens[at].info.partition(" ")
    caption = f'<p class="file">{escapeHtml(file)}</p>' if file else ""
    return caption + renderer.fence(tokens, at, *rest)


_MARKDOWN = MarkdownIt().enable("table").use(anchors_plugin, max_level=4)
_MARKDOWN.add_render_rule("fence", _fence)
# A wide table scrolls by itself, so that the page fits a phone.
_MARKDOWN.add_render_rule("table_open", lambda *_: '<div class="wide"><table>')
_MARKDOWN.add_render_rule("table_close", lambda *_: "</table></div>")


def _plain(inline: Token) -> str:
    words = {"text", "code_inline"}
    parts = inline.children or ()
    return "".join(p.content if p.type in words else " " * (p.type == "softbreak") for p in parts)


def _sections(tokens: Sequence[Token], address: str) -> Iterator[Section]:
    starts = [at for at, token in enumerate(tokens) if token.type == "heading_open"]
    for start, end in zip(starts, [*starts[1:], len(tokens)], strict=True):
        heading, *texts = (_plain(token) for token in tokens[start:end] if token.type == "inline")
        anchor = f"#{tokens[start].attrs['id']}" if start != starts[0] else ""
        yield Section(heading, int(tokens[start].tag[1]), address + anchor, tuple(texts))


@cache
def page(name: str) -> Page:
    """One of the pages that `files` names."""
    tokens = _MARKDOWN.parse(files()[name].read_text("utf-8"))
    links, heading = [], ""
    for before, token in pairwise(tokens):
        heading = _plain(token) if before.type == "heading_open" else heading
        for part in token.children or ():
            for attribute in part.attrs.keys() & {"href", "src"}:
                part.attrs[attribute] = address = _served(str(part.attrs[attribute]))
                links.append((heading, address))
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return Page(name, html, tuple(_sections(tokens, _address(name))), tuple(links))


@cache
def contents() -> dict[str, list[Page]]:
    """The pages, under the headings that the first page lists them under."""
    names = {_address(name): name for name in files()}
    listed: dict[str, list[Page]] = {}
    first = page(INDEX)
    for heading, address in first.links:
        if heading != first.title and address in names:
            listed.setdefault(heading, []).append(page(names[address]))
    return listed


@cache
def rules() -> dict[str, Section]:
    """Each rule by its number, such as T9, with which its heading starts."""
    sections = (section for name in _RULE_PAGES for section in page(name).sections)
    return {found[0]: each for each in sections if (found := _RULE_NUMBER.match(each.heading))}
