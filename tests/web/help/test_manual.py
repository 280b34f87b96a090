"""The manual as the table serves it."""

import re

from table.playing import Playing

from buckler.manual import glossary
from buckler.manual.search import search

BROWSER = {"Accept": "text/html"}


def test_it_needs_no_token_and_nothing_from_the_internet(served):
    with served.client(headers=BROWSER) as stranger:
        page = stranger.get("/help/table")
        assert page.status_code == 200 and '<h2 id="make-an-attack">' in page.text
        for address in re.findall(r'(?:src|href)="([^"#]+)', page.text):
            assert address.startswith(("/help", "/static/")), address
        for address in ("/help", "/help/changelog", "/help/images/table.png", "/help/fights.md"):
            assert stranger.get(address).status_code == 200


def test_only_the_manual_is_open(served):
    with served.client() as stranger:
        assert stranger.get("/helpless").status_code == 401
        assert stranger.post("/help", json={}).status_code == 401
        assert stranger.post("/first-fight", json={}).status_code == 401
        assert stranger.get("/help/images/%2E%2E/index.md").status_code == 404


def test_an_unknown_page_is_searched_for_and_a_query_stays_text(served):
    with served.client(headers=BROWSER) as stranger:
        missing = stranger.get("/help/morale")
        assert missing.status_code == 404 and 'href="/help/places#morale"' in missing.text
        page = stranger.get("/help/search", params={"q": '"><b>(greedy'}).text
        assert "<b>(" not in page and "&lt;b&gt;(greedy" in page


def test_an_address_that_leads_nowhere_says_so_plainly(served):
    for address in ("/nowhere", "/fights/one"):
        page = served.gm.get(address, headers=BROWSER)
        assert page.status_code == 404 and "There is no page at this address." in page.text


def test_a_search_puts_headings_first_and_needs_every_word():
    assert search("real dice")[0].section.address == "/help/table#use-real-dice"
    assert "/help/24-system#t6-defenses" in [
        found.section.address for found in search("dodge_cost")
    ]
    assert search("dice xyzzy") == search("") == search("?") == []


def test_the_log_links_its_rules_and_every_column_is_a_term(table):
    for example, attacker, defender, rule in (
        ("ford", "Bandit", "Mara", "24-system#t9-a-hit"),
        ("bridge", "Knight", "Ogre", "echelon#e7-the-contest"),
    ):
        fight = Playing(table, example)
        page = fight.pages(attacker=attacker, defender=defender)[0]
        card = re.search(r'<label class="card".*?</label>', page, re.S)[0]
        costs = re.search(r'<span class="costs">.*?<span class="why">', card, re.S)[0]
        terms = re.findall(r'data-term="(\w+)"', costs)
        assert len(terms) == costs.count("<b>") > 2 and set(terms) <= glossary.terms().keys()
        faces = [[9, 9]] if example == "ford" else []
        fight.do("attack", defender=defender, faces=faces, defense="parry" if faces else "passive")
        assert f'<a class="rule" href="/help/{rule}"' in fight.pages()[0]


def test_asking_twice_for_a_first_fight_makes_one(served):
    first, again = (served.gm.post("/first-fight", json={"key": "once"}).json() for _ in range(2))
    fight = served.gm.get(f"/api/fights/{first['id']}").json()
    assert again == first and fight["revision"] == 2
    assert (fight["waiting"]["do"], fight["waiting"]["who"]) == ("defend", "Mara")
