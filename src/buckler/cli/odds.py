from fractions import Fraction
from typing import Annotated

import typer

import buckler
from buckler.cli import options
from buckler.cli.terminal import Page, print_json
from buckler.core.words import amount, percent, plain

_MOST_BARS = 12


def odds(
    file: options.File,
    attacker: Annotated[str, typer.Argument(metavar="ATTACKER")],
    defender: Annotated[str, typer.Argument(metavar="DEFENDER")],
    weapon: options.Weapon = None,
    style: options.Style = None,
    called: options.Called = None,
    leverage: options.Leverage = None,
    pressure: options.Pressure = None,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """Every way to answer one attack, with exact odds and costs."""
    answer = buckler.odds(
        options.encounter(file, rule),
        attacker,
        defender,
        weapon=weapon,
        style=style,
        called=called,
        leverage=leverage,
        pressure=pressure,
    )
    if json:
        print_json(answer.as_json())
    else:
        _show(Page(), answer)


def _show(page: Page, answer: "buckler.Odds") -> None:
    from buckler.core.exchange import rating

    attack, rows = answer.attack, answer.options
    page.say(f"{answer.attacker.name} attacks {answer.defender.name} with {attack.weapon}", "bold")
    states = [(who.name, who.describe()) for who in (answer.attacker, answer.defender)]
    page.table(["", ""], [("attack", attack.summary), *states])

    page.say()
    ratings = [rating(row.option).partition(" ") for row in rows]
    page.table(
        [
            "defense",
            f">{ratings[0][0]}",
            ">hit",
            *(f">{plain(c)}" for c in rows[0].costs),
            ">put out",
        ],
        [
            (
                row.defense,
                value,
                percent(row.hit),
                *map(amount, row.costs.values()),
                percent(row.out),
            )
            for row, (_, _, value) in zip(rows, ratings, strict=True)
        ],
        marked=[row.defense for row in rows].index(answer.greedy),
    )
    page.say(
        f"Greedy pick, the best for this attack alone: {answer.greedy}", "bold green", indent=2
    )

    alike: dict[tuple[object, ...], list[buckler.OptionOdds]] = {}
    for row in rows:
        alike.setdefault((rating(row.option), row.option.why, *row.spread.items()), []).append(row)
    for row, *others in alike.values():
        names = ", ".join(each.defense for each in (row, *others))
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
        page.table(["", ""], answer.unavailable)
