"""The recap: a review and its replay in one file, which needs no server and no network."""

import re
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files

from markupsafe import Markup

from buckler.engine.review.result import Review
from buckler.table.review import account, replay
from buckler.table.review.for_players import PlayersRecap
from buckler.table.review.history import Stage
from buckler.web.shared.templating import render

PLAYERS_TITLE = "The fight"
"""A fight's own title is the game master's, and may give a secret away."""
_STYLES = (
    "shared/base.css",
    "shared/figures.css",
    "shared/table.css",
    "shared/strip.css",
    "review/review.css",
)
_INTO_THE_MANUAL = re.compile(r' href="/help[^"]*" target="[^"]*"')
"""A rule's number links to the table's manual, which a file that is sent on can't reach."""
_SCRIPTS = "shared/kept.js", "shared/theme.js", "review/replay.js"


@cache
def _joined(paths: tuple[str, ...]) -> Markup:
    parts = (path.split("/") for path in paths)
    texts = (files(f"buckler.web.{room}") / "static" / name for room, name in parts)
    return Markup("\n".join(text.read_text("utf-8") for text in texts))


@cache
def policy() -> str:
    """The file loads nothing, and runs no script but its own."""
    script = b64encode(sha256(_joined(_SCRIPTS).encode()).digest()).decode()
    return (
        f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{script}'; "
        "base-uri 'none'; form-action 'none'"
    )


def _file(title: str, story: replay.Replay, told: account.Account, assumes: str = "") -> str:
    html = render(
        "review/recap.html",
        title=title,
        replay=story,
        account=told,
        assumes=assumes,
        styles=_joined(_STYLES),
        script=_joined(_SCRIPTS),
        policy=policy(),
    )
    return _INTO_THE_MANUAL.sub("", html)


def for_game_master(history: Sequence[Stage], review: Review) -> str:
    story = replay.whole(history)
    told = account.whole(review, story, replay.hues(history))
    return _file(history[-1].scene.title, story, told, review.assumes)


def for_players(history: Sequence[Stage], review: Review | None) -> str:
    recap = PlayersRecap(history)
    return _file(PLAYERS_TITLE, recap.replay, recap.account(review))
