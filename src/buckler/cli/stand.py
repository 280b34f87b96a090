from typing import Annotated

import typer

import buckler
from buckler.cli import options
from buckler.cli.terminal import Page, print_json, progress
from buckler.core.words import counted, percent, spoken

_WORTH_SAYING = 0.005


def stand(
    file: options.File,
    defender: Annotated[str, typer.Argument(metavar="DEFENDER", help="Who holds out.")],
    rounds: options.Rounds = 5,
    tactic: options.Tactic = "best",
    more: options.With = None,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """One defender's exact chance to last, and the defense that lasts longest."""
    encounter = options.encounter(file, rule, more)
    with progress("Working out the stand", "steps") as report:
        answer = buckler.stand(encounter, defender, rounds, tactic, progress=report)
    if json:
        print_json(answer.as_json())
    else:
        _show(Page(), answer)


def _show(page: Page, answer: "buckler.StandResult") -> None:
    how = (
        "the defense that lasts longest"
        if answer.tactic == "best"
        else f"the tactic {', '.join(map(spoken, answer.tactic.split(',')))}"
    )
    lasting = f"{answer.defender} lasts {counted(answer.rounds, 'round')}"
    page.say(f"{lasting} {percent(answer.survive)} of the time with {how} (exact).", "bold")
    if not answer.play.choices:
        page.say("Nobody attacks.")
        return

    if answer.tactics:
        page.heading("Beside other tactics")
        ranked = sorted(answer.tactics.items(), key=lambda entry: -entry[1].survive)
        others = [
            (n if n == "greedy" else f"always {spoken(n)}", play.survive) for n, play in ranked
        ]
        page.bars([("lasts longest", answer.survive), *others], marked=0)

    page.heading("Still fighting after")
    page.bars((f"round {n}", chance) for n, chance in enumerate(answer.play.by_round, 1))

    if first := answer.first_attack:
        page.heading(f"Against the first attack, from {first.attacker}, lasting longest after it")
        values = ((spoken(name), chance) for name, chance in first.values.items())
        page.bars(values, marked=list(first.values).index(first.best))
        also = "as well" if first.best == first.greedy else f"would take {spoken(first.greedy)}"
        page.say(f"Lasts longest: {spoken(first.best)}. Greedy {also}.", indent=2)

    page.heading("What lasts longest" if answer.tactic == "best" else "What the tactic chooses")
    for attacker in answer.play.choices:
        shares = answer.play.shares(attacker).items()
        habits = [
            f"{spoken(name)} {percent(share, 0)}"
            for name, share in shares
            if share >= _WORTH_SAYING
        ]
        told = (
            f"{habits[0]} of the time" + "".join(f", {habit}" for habit in habits[1:])
            if habits
            else ""
        )
        page.say(f"Against {attacker}: {told or 'already out by then'}.", indent=2)
