"""Every link leads somewhere: in the files, and from the table's screens into the manual."""

import re

from support import ROOT

from buckler.manual import glossary, pages
from manual.blocks import PAGES

TEMPLATES = "".join(path.read_text("utf-8") for path in (ROOT / "src").rglob("*.html"))


def addresses():
    found = {section.address for name in pages.files() for section in pages.page(name).sections}
    return found | {f"{pages.ADDRESS}/images/{path.name}" for path in pages.PICTURES.iterdir()}


def test_the_links_in_the_files():
    known, dead = addresses(), []
    for page in PAGES:
        for file, anchor in re.findall(r"\]\(([^)#]*)(#[^)]*)?\)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            if not target.is_file() or (
                anchor and pages.page(target.stem.lower()).address + anchor not in known
            ):
                dead.append(f"{page.name}: {file}{anchor}")
    assert dead == []


def test_the_links_as_they_are_served_stay_in_the_manual():
    links = {link for name in pages.files() for _, link in pages.page(name).links}
    here = {link for link in links if link.startswith("#")}
    assert links - here - addresses() == set()


def test_the_first_page_and_the_readme_list_every_page():
    listed = [page.name for group in pages.contents().values() for page in group]
    assert sorted(listed) == sorted(pages.files().keys() - {pages.INDEX})
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [path.name for path in pages.files().values() if f"{path.name})" not in readme] == []


def test_every_picture_is_shown():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    assert [path.name for path in pages.PICTURES.iterdir() if f"/{path.name})" not in text] == []


def test_every_screens_help_is_a_page_or_a_heading():
    calls = re.findall(r'help\.link\((.*?)(?:, "[^"]*")?\) }}|set topic = (".*?")', TEMPLATES)
    topics = {topic for call in calls for topic in re.findall(r'"(.*?)"', "".join(call))}
    assert {"prep", "table", "seats", "review"} <= topics
    assert {f"{pages.ADDRESS}/{topic}".rstrip("/") for topic in topics} - addresses() == set()


def test_every_term_on_a_screen_is_in_the_glossary():
    words = set(re.findall(r'help\.term\("(.*?)"', TEMPLATES))
    assert {"Greedy", "put out"} <= words
    assert [word for word in words if not glossary.word(word)] == []
