"""The manual. It holds nothing of any fight, so it needs no token."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse

from buckler.manual import glossary, pages
from buckler.manual.search import search
from buckler.web.shared.templating import page

router = APIRouter(prefix=pages.ADDRESS, include_in_schema=False)


def _found(query: str, status: int = 200) -> HTMLResponse:
    values = {"query": query, "found": search(query), "missing": status != 200}
    return page("help/search.html", status, contents=pages.contents(), **values)


@router.get("")
def first_page() -> HTMLResponse:
    return one_page(pages.INDEX)


@router.get("/search")
def find(q: Annotated[str, Query(max_length=200)] = "") -> HTMLResponse:
    return _found(q)


@router.get("/terms.json")
def terms() -> dict[str, dict[str, str]]:
    """What static/terms.js shows."""
    return {
        word: {"term": term.heading.partition(",")[0], "meaning": term.paragraphs[0]}
        for word, term in glossary.terms().items()
    }


@router.get("/{name}")
def one_page(name: str) -> HTMLResponse:
    name = name.lower().removesuffix(".md")
    if name not in pages.files():
        return _found(name, 404)
    return page("help/page.html", shown=pages.page(name), contents=pages.contents(), query="")
