from typing import TYPE_CHECKING, Annotated

import typer

import buckler
from buckler.cli import options
from buckler.cli.terminal import Page, bar, print_json, progress
from buckler.core.words import printable
from buckler.engine.assumptions import with_advice
from buckler.engine.review import wording
from buckler.engine.review.moves import side_named
from buckler.errors import BadInput

if TYPE_CHECKING:
    from buckler.engine.review.result import Review

_MOST_ROUNDS = 20  # in the chart of a review


def fight(
    file: options.File,
    seed: options.Seed = None,
    brief: Annotated[bool, typer.Option("--brief", help="Tell each attack in one line.")] = False,
    review: Annotated[
        bool, typer.Option("--review", help="End with what the dice and each choice were worth.")
    ] = False,
    side: Annotated[
        str | None,
        typer.Option(
            "--side", metavar="SIDE", help="The side to review for. Default: the players' side."
        ),
    ] = None,
    best: options.Best = None,
    tactics: options.Tactics = None,
    more: options.With = None,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """One whole fight, told blow by blow."""
    encounter = options.encounter(file, rule, more, best, tactics)
    if side and not review:
        raise BadInput("--side says whom a review is for. Add --review.")
    side = side and side_named([encounter], side)  # refused before any long work
    with progress("Studying the fight", "") as studying:
        told = buckler.fight(encounter, seed, studying=studying)

    def reviewed() -> "Review":
        with progress("Reviewing the fight", "") as reviewing:
            return buckler.review(told, side, progress=reviewing)

    if json:
        print_json(told.as_json(brief) | ({"review": reviewed().as_json()} if review else {}))
        return
    page = Page()
    page.say(f"Seed {told.seed}")
    page.say(printable(with_advice(told.play)))
    for line in told.log(brief):
        indent = len(line) - len(line.lstrip())
        if not indent:
            page.heading(line)
        elif brief:
            print(line)  # unwrapped, so that a line is an attack
        else:
            page.say(line.lstrip(), "bold" if indent == 2 else "", indent)
    if review:
        _print_review(page, reviewed())


def _print_review(page: Page, review: "Review") -> None:
    page.heading(f"Review for {review.side}")
    page.say(wording.summary(review))
    page.table(["", ">", ""], _by_round(review))
    page.heading("What moved it")
    totals = review.totals._asdict()
    page.table(
        ["", ">"], [(name, wording.points(totals[c], True)) for c, name in wording.CAUSES.items()]
    )
    if review.turning_points:
        page.heading(wording.moments_title(step.change for step in review.turning_points))
    for step in review.turning_points:
        page.say(wording.turning_point(step, review.side), indent=2)
    for who in review.combatants:
        page.heading(f"{who.name} ({who.side})")
        rows = wording.tally(who.tally)
        if who.side in review.sides:
            rows["Luck"] = wording.points(who.luck, True)
        if who.best:
            rows["Best choice"] = wording.choice(who.best)
        if who.best or who.costliest:
            rows["Costliest"] = wording.choice(who.costliest) if who.costliest else wording.NO_COST
        page.table(["", ""], rows.items())
    page.say()
    page.say(f"{wording.trust(review)} {wording.LUCK}")


def _by_round(review: "Review") -> list[tuple[str, str, str]]:
    """The chance at the start, and after each round or after every few."""
    last = list({step.round: step for step in review.steps}.values())
    chances = [("Start", review.start, review.error)] + [
        (f"Round {step.round}", step.scores.get(review.side, 0.0), step.error)
        for step in last[:: -(1 + len(last) // _MOST_ROUNDS)][::-1]
    ]
    return [
        (label, wording.chance(value, error), bar(value, 40)) for label, value, error in chances
    ]
