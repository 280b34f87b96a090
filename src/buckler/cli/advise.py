from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

import buckler
from buckler.cli import options, orders
from buckler.cli.terminal import Page, bar, print_json, progress
from buckler.core.words import counted, percent, plain, printable, spoken
from buckler.engine.assumptions import with_advice

if TYPE_CHECKING:
    from buckler.engine.advice import ScoredOption

_MOST_SHOWN = 12


def advise(
    context: typer.Context,
    file: options.File,
    attacker: Annotated[str, typer.Argument(metavar="ATTACKER", help="Who attacks.")],
    defender: Annotated[
        str | None,
        typer.Argument(
            metavar="[DEFENDER]", help="Who is attacked. Leave it out to advise the attacker."
        ),
    ] = None,
    seed: Annotated[
        int | None, options.number("For the fights that an estimate learns from.")
    ] = None,
    best: options.Best = None,
    tactics: options.Tactics = None,
    more: options.With = None,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """The choice that wins most: the defender's if one is named, or else the attacker's."""
    encounter = options.encounter(file, rule, more, best, tactics)
    with progress("Working it out", "") as report:
        answer = buckler.advise(
            encounter, attacker, defender, seed=seed, progress=report, **orders.given(context)
        )
    if json:
        print_json(answer.as_json())
    else:
        _show(Page(), answer)


def _show(page: Page, answer: "buckler.FightAdvice") -> None:
    title = f"{answer.attacker} attacks"
    basis = "exact" if answer.exact else f"estimated, to within {100 * answer.error:.1f} points"
    page.say(f"{title} {answer.defender}" if answer.defender else title, "bold")
    page.say(f"The score of {answer.side} after each choice ({basis})")
    if answer.steps:
        _show_steps(page, answer)
    if answer.options:
        _show_options(page, answer)
    page.say(printable(with_advice(answer.play)))


def _show_steps(page: Page, answer: "buckler.FightAdvice") -> None:
    rows = [
        (f"to {o.choice['step']}" if o.choice["step"] else "stay", *_scored(o))
        for o in answer.steps
    ]
    best = [option.best for option in answer.steps].index(True)
    page.table(["step", ">score", "", ""], rows, marked=best)
    if answer.options:
        page.say("If it stays:")


def _scored(option: "ScoredOption") -> tuple[str, str, str]:
    return percent(option.score), bar(option.score), "best" * option.best


def _show_options(page: Page, answer: "buckler.FightAdvice") -> None:
    rows = list(answer.options)
    if not answer.defender:
        rows.sort(key=lambda option: (not option.best, -option.score))
    shown = rows[:_MOST_SHOWN] if not answer.defender else rows
    keys = [key for key in rows[0].choice if any(option.choice[key] for option in shown)]
    words: dict[str, Callable[[str], str]] = {"target": str, "weapon": str, "defense": spoken}
    page.table(
        [*keys, ">score", "", ""],
        [
            (*(words.get(key, plain)(o.choice[key] or "") for key in keys), *_scored(o))
            for o in shown
        ],
        marked=[option.best for option in shown].index(True),
    )
    if len(shown) < len(rows):
        page.say(f"Add --json for {counted(len(rows) - len(shown), 'other choice')}.", indent=2)
