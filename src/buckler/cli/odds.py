from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any

import typer

import buckler
from buckler.cli import options, orders
from buckler.cli.terminal import Page, print_json
from buckler.core.words import amount, listed, percent, plain, spoken
from buckler.errors import BadInput

if TYPE_CHECKING:
    from buckler.core.terms import Option

_MOST_BARS = 12


def odds(
    context: typer.Context,
    file: options.File,
    attacker: Annotated[str, typer.Argument(metavar="ATTACKER", help="Who attacks.")],
    defender: Annotated[
        str | None, typer.Argument(metavar="[DEFENDER]", help="The one who is attacked.")
    ] = None,
    step: Annotated[
        str | None,
        typer.Option(
            metavar="PLACE",
            help="The odds of a step there from the next place, in place of an attack.",
        ),
    ] = None,
    more: options.With = None,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """Every way to answer one attack, with exact odds and costs."""
    if (defender is None) == (step is None):
        raise BadInput("Name either a defender or, with --step, a place to step to.")
    encounter = options.encounter(file, rule, more)
    if defender is None:
        stepping = buckler.step_odds(encounter, attacker, str(step), **orders.given(context))
        if json:
            print_json(stepping.as_json())
        else:
            _show_step(Page(), stepping, encounter)
        return
    answer = buckler.odds(encounter, attacker, defender, **orders.given(context))
    if json:
        print_json(answer.as_json())
    elif answer.attack.maneuver:
        _show_maneuver(Page(), answer)
    else:
        _show(Page(), answer)


def _why_unguarded(answer: "buckler.StepOdds", encounter: "buckler.Encounter") -> str:
    from buckler.core.steps import is_advancing

    if not answer.mover.fighter.defines("guard"):
        return f"{encounter.game.title} has no guards."
    if not is_advancing(encounter, encounter.index(answer.mover.name), answer.to):
        return f"No enemy is at {answer.to} or beyond it, so it counts as backing away."
    return "The manual's page on places says what it takes to guard one."


def _show_step(page: Page, answer: "buckler.StepOdds", encounter: "buckler.Encounter") -> None:
    from buckler.core.exchange import rating

    page.say(f"{answer.mover.name} steps from {answer.mover.at} to {answer.to}", "bold")
    if not answer.check or not answer.attack:
        page.say("Nobody guards this step, so it needs no roll.", indent=2)
        page.say(_why_unguarded(answer, encounter), indent=2)
        return
    against = f"{rating(answer.check)} ({answer.check.why})"
    page.say(f"It is guarded by {listed(answer.guards)}: {against}", indent=2)
    page.bars([("success", answer.success)])
    page.say(
        f"On a failure it stops, or pushes through and {answer.guards[0]} attacks it with "
        f"{answer.attack.weapon} ({answer.attack.summary}).",
        indent=2,
    )


def _show_maneuver(page: Page, answer: "buckler.Odds") -> None:
    from buckler.core.exchange import doing, rating

    attack, option = answer.attack, answer.options[0].option
    page.say(doing(answer.attacker.name, answer.defender.name, attack), "bold")
    page.say(f"{attack.summary} against {rating(option)} ({option.why})", indent=2)
    page.bars(answer.chances.items())


def _ratings(options: "list[Option[Any]]") -> tuple[str, list[str]]:
    """A column's title and its cells. A label that all share is said once, as the title."""
    from buckler.core.exchange import rating

    if len({option.rating[0] for option in options}) > 1:
        return "rating", [rating(option) for option in options]
    values = [str(option.rating[1]) for option in options]
    return rating(options[0]).removesuffix(f" {values[0]}"), values


def _show(page: Page, answer: "buckler.Odds") -> None:
    from buckler.core.exchange import rating

    attack, rows = answer.attack, answer.options
    page.say(f"{answer.attacker.name} attacks {answer.defender.name} with {attack.weapon}", "bold")
    states = [(who.name, who.describe()) for who in (answer.attacker, answer.defender)]
    page.table(["", ""], [("attack", attack.summary), *states])

    page.say()
    title, ratings = _ratings([row.option for row in rows])
    page.table(
        [
            "defense",
            f">{title}",
            ">hit",
            *(f">{plain(c)}" for c in rows[0].costs),
            ">put out",
        ],
        [
            (
                spoken(row.defense),
                value,
                percent(row.hit),
                *map(amount, row.costs.values()),
                percent(row.out),
            )
            for row, value in zip(rows, ratings, strict=True)
        ],
        marked=[row.defense for row in rows].index(answer.greedy),
    )
    page.say(
        f"Greedy, which looks at this attack alone, takes {spoken(answer.greedy)}. "
        "`buckler advise` looks at the whole fight.",
        "bold green",
        indent=2,
    )

    alike: dict[tuple[object, ...], list[buckler.OptionOdds]] = {}
    for row in rows:
        alike.setdefault((rating(row.option), row.option.why, *row.spread.items()), []).append(row)
    for row, *others in alike.values():
        names = ", ".join(spoken(each.defense) for each in (row, *others))
        page.heading(f"{names}: {rating(row.option)} ({row.option.why})")
        spread = list(row.spread.items())
        if len(spread) > _MOST_BARS:
            rest = spread[_MOST_BARS - 1 :]
            spread[_MOST_BARS - 1 :] = [
                (f"{rest[0][0]} or more", sum((c for _, c in rest), Fraction()))
            ]
        page.bars(spread)

    if answer.unavailable:
        page.heading("Unavailable")
        page.table(["", ""], [(spoken(name), reason) for name, reason in answer.unavailable])
