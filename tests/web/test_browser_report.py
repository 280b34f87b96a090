import io

import numpy as np
from PIL import Image
from support import echelon

import buckler
from buckler.lab.balance import watching


def test_the_report_and_its_charts_follow_dark_mode(browser, monkeypatch):
    monkeypatch.setattr(watching, "ATTACKS", 50)
    with browser.new_page() as page:
        page.set_content(buckler.report(echelon({}, {})))

        def paper(part):
            shot = page.locator(part).first.screenshot()
            return np.median(Image.open(io.BytesIO(shot)).convert("L"))

        assert paper("header") == paper("svg") == 255
        page.emulate_media(color_scheme="dark")
        assert paper("header") < 40 and paper("svg") < 40
        for chosen, system in (("light", "dark"), ("dark", "light")):
            page.emulate_media(color_scheme=system)
            page.evaluate("theme => document.documentElement.dataset.theme = theme", chosen)
            assert [paper(part) < 40 for part in ("header", "svg")] == [chosen == "dark"] * 2
