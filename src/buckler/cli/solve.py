import buckler
from buckler.cli import options
from buckler.cli.terminal import Page, print_json, progress
from buckler.core.words import counted, percent, printable
from buckler.engine.assumptions import with_advice


def solve(
    file: options.File,
    defense: options.Defense = "best",
    best: options.Best = None,
    tactics: options.Tactics = None,
    more: options.With = None,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """A whole fight between two sides: exact chances to win, draw and lose."""
    encounter = options.encounter(file, rule, more, best, tactics)
    with progress("Solving", "positions") as report:
        answer = buckler.solve(encounter, defense, progress=report)
    if json:
        print_json(answer.as_json())
        return
    page = Page()
    how = "the best defense on both sides" if answer.defense == "best" else "the sheets' tactics"
    page.say(f"The whole fight, with {how} (exact)", "bold")
    page.table(
        ["side", ">win", ">draw", ">loss", ">score"],
        [
            (
                side,
                *(percent(p, 2) for p in (win, answer.draw, answer.loss[side], answer.score[side])),
            )
            for side, win in answer.win.items()
        ],
    )
    page.say()
    if answer.endless:
        page.say(f"It never ends {percent(answer.endless, 2)} of the time, which is a draw.")
    if answer.standoff:
        page.say(printable(answer.standoff))
    if answer.rounds is not None:
        which = "A fight that ends" if answer.endless else "The fight"
        page.say(f"{which} takes {answer.rounds:.2f} rounds on average.")
    size = f"{counted(answer.states, 'position')} in {counted(answer.turn_orders, 'turn order')}"
    page.say(f"A score is the chance to win plus half the chance of a draw. Solved over {size}.")
    page.say(printable(f"There is no limit on rounds. {with_advice(answer.play)}"))
