"""The games that Buckler knows: its own two, and any installed under the entry point."""

from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, cast

from buckler.core.game import Game
from buckler.core.words import choose, keyword, quote
from buckler.errors import BadInput

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

ENTRY_POINT = "buckler.games"
BUILT_IN = {"echelon": "echelon", "24-system": "twentyfour"}
PLAIN_ROSTER = (
    "24-system",
    "It was read as the 24-System, since a roster for Echelon has a tier column.",
)
"""The game of a roster whose columns show none, and what to say of that."""
FRAIL = (
    "24-system",
    {"body": {"head": 1, "core": 1, "arms": 1, "legs": 0}, "weapons": ["dagger"]},
)
"""A game, and a sheet that falls at the first blow: for fights that only warm the engine up."""


def _installed() -> dict[str, "EntryPoint"]:
    # Searching the installed packages is slow, so the built-in games don't wait for it.
    from importlib.metadata import entry_points

    return {entry.name: entry for entry in entry_points(group=ENTRY_POINT)}


def game_names() -> list[str]:
    return list(BUILT_IN | _installed())


def working_games() -> dict[str, Game]:
    """Every game that loads, by its name. A broken plugin must not take the others with it."""
    games = {}
    for name in game_names():
        with suppress(BadInput):
            games[name] = find_game(name)
    return games


def find_game(system: object) -> Game:
    """The game that a file's `system` names."""
    for name, package in BUILT_IN.items():
        if isinstance(system, str) and keyword(system) == keyword(name):
            return cast(Game, import_module(f"{__name__}.{package}").GAME)
    name = choose(system, game_names(), "system")
    entry = _installed()[name]
    try:
        game = entry.load()
    except Exception as error:  # importing a plugin runs its code, which may raise anything
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        package = entry.dist.name if entry.dist else name
        raise BadInput(
            f"The game {quote(name)} is installed, but can't be loaded ({cause}). "
            f'To see where it fails, run `python -c "import {entry.module}"`. '
            f"To remove it, run `pip uninstall {package}`."
        ) from error
    if not isinstance(game, Game):
        raise BadInput(f"The entry point {quote(name)} in {ENTRY_POINT} is not a Game.")
    return game
