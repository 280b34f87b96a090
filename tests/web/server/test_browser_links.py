"""The game master's token in a browser, and pages that follow a fight."""

from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from playwright.sync_api import expect

from buckler.table.storage.store import Store
from web.browsing import Desk
from web.serving import Remote

HIDE = """Object.defineProperty(document, "hidden", {value: %s, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"))"""


def test_another_port_is_sent_nothing_that_opens_the_table(served, visit):
    heard = []

    class Neighbor(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(dict(self.headers))
            self.send_error(404)

    fight = served.create(example="duel")
    page = Desk(visit, fight).page
    assert page.url == f"{served.base}/fights/{fight.id}"
    with ThreadingHTTPServer(("127.0.0.1", 0), Neighbor) as neighbor:
        Thread(target=neighbor.serve_forever, args=[0.01], daemon=True).start()
        with page.expect_navigation():
            page.evaluate(f"location = 'http://127.0.0.1:{neighbor.server_port}/'")
        neighbor.shutdown()
    assert page.evaluate("localStorage.length") == 0
    assert served.token not in str(heard)
    assert served.client(headers=heard[0] | {"Accept": "*/*"}).get(fight.path).status_code == 401

    page.go_back()
    page.reload()
    second = visit(f"{page.url}?token=wrong", beside=page)
    for tab in (page, second):
        expect(tab.locator("#center-title")).to_have_text("Set up the fight")
    expect(visit(page.url).locator("main")).to_contain_text("needs the game master's link")


def test_the_report_opens_in_the_tables_theme_and_other_answers_stay_text(served, visit):
    fight = served.create(example="duel", title="<b>Duel</b>")
    desk = Desk(visit, fight)
    report = "<!doctype html><style>h1 { color: rgb(1, 2, 3) }</style><h1>Report</h1>"

    def answer(route):
        if route.request.headers.get("authorization") == f"Bearer {served.token}":
            return route.fulfill(body=report, content_type="text/html")
        return route.continue_()

    desk.page.context.route("**/report", answer)
    desk.click("Switch between light and dark")
    desk.press("f")
    with desk.page.context.expect_page() as opened:
        desk.page.get_by_role("link", name="Balance report").click()
    expect(opened.value.get_by_text("Report", exact=True)).to_have_css("color", "rgb(1, 2, 3)")
    expect(opened.value.locator("html")).to_have_attribute("data-theme", "dark")
    data = visit(served.base + fight.path, beside=desk.page)
    expect(data.locator("pre")).to_contain_text('"<b>Duel</b>"')


def test_new_links_end_the_old_ones_on_a_running_server(own_server, visit):
    server = own_server("duel")
    fight = Remote(server, server.links["fight"])
    desk, players = Desk(visit, fight), visit(server.links["players"])
    with server.gm.stream("GET", f"{fight.path}/events", timeout=30) as stream:
        lines = stream.iter_lines()
        assert next(lines) == "data: 0"
        with closing(Store(server.folder)) as store:
            store.renew_tokens()
            token = store.token
        assert not any(lines)
    assert server.gm.get(fight.path).status_code == 401
    expect(desk.page.locator("#offline")).to_contain_text("needs the game master's link")
    expect(players.locator("#offline")).to_contain_text("This link leads to no fight")
    visit(f"{server.base}/?token={token}", beside=desk.page)
    expect(desk.page.locator("#offline")).to_be_empty()


def test_many_pages_in_one_browser_all_follow_even_out_of_sight(served, visit):
    fight = served.create(example="duel")
    desk = Desk(visit, fight)
    pages = [visit(served.base + fight.get()["watch"], beside=desk.page) for _ in range(6)]
    pages[0].evaluate(HIDE % "true")
    desk.click("Start the fight")
    for page in pages:
        expect(page.locator(".combatant")).to_have_count(2)


def test_a_page_that_wakes_with_a_dead_line_catches_up(served, visit):
    fight, lines = served.create(example="duel"), []
    page = visit(served.base + fight.get()["watch"])
    page.route_web_socket(
        "**/live", lambda it: it.connect_to_server() if lines else lines.append(it)
    )
    page.reload()
    fight.do("start")
    expect(page.locator(".combatant")).to_have_count(0)
    page.evaluate(HIDE % "false")
    expect(page.locator(".combatant")).to_have_count(2)
