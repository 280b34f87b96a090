from collections.abc import Sequence
from typing import TYPE_CHECKING

from buckler.cli import options
from buckler.cli.terminal import Page, print_json
from buckler.core.words import shown
from buckler.errors import BadInput

if TYPE_CHECKING:
    from buckler.core.rules import RuleInForce


def rules(
    system: options.GameName,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """A game's house rules: each one's value, and whose decision it is."""
    from buckler.games import find_game

    game, given = find_game(system), options.settings(rule)
    try:
        in_force = game.rules.read(given).in_force()
    except BadInput as error:
        raise error.under("--rule") from None
    if json:
        listing = [entry._asdict() for entry in in_force]
        rulings = [{"rule": n, "source": "ruling", "meaning": text} for n, text in game.all_rulings]
        print_json({"system": game.name, "rules": listing, "rulings": rulings})
        return
    page = Page()
    page.say(f"{game.title}: house rules", "bold")
    show_rules(page, in_force, meanings=True)
    page.say()
    page.say("Set one under `rules:` in a file, or with --rule NAME=VALUE.")
    page.heading("Also ours, with no house rule")
    page.table(["rule", "our ruling"], game.all_rulings)


def show_rules(page: Page, in_force: Sequence["RuleInForce"], meanings: bool) -> None:
    from buckler.core.rules import SOURCES

    rows = []
    for entry in in_force:
        source = SOURCES[entry.source]
        if entry.value != entry.default:
            source = f"you ({source}: {shown(entry.default)})"
        rows.append(
            [entry.name, shown(entry.value), entry.rule, source, entry.meaning][: 4 + meanings]
        )
    page.table(["house rule", "value", "rule", "set by", "meaning"][: 4 + meanings], rows)
