"""The report on a 24-System encounter: its design notes, upgrades and its tensions."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from buckler import limits as limits
from buckler.core.combatant import Combatant as Combatant
from buckler.core.encounter import Encounter
from buckler.core.words import amount, percent
from buckler.games.twentyfour import catalogue as catalogue
from buckler.games.twentyfour.report.notes import NOTES
from buckler.games.twentyfour.report.notes import in_hand as in_hand
from buckler.games.twentyfour.report.upgrades import next_steps
from buckler.games.twentyfour.skills import LEVERAGE_DICE
from buckler.games.twentyfour.skills import RANKS as RANKS
from buckler.lab.balance.game_report import GameReport, NextStep
from buckler.lab.balance.section import Finding as Finding
from buckler.lab.balance.section import Section as Section
from buckler.lab.balance.section import (
    Topic,
    listed,
    spoken,
)
from buckler.lab.balance.setups import Pair, one_attack, pairs
from buckler.lab.balance.setups import arena as arena
from buckler.lab.balance.setups import fresh as fresh
from buckler.lab.figures import Axis, Figure, Lines, Series, TableFigure

if TYPE_CHECKING:
    from buckler.lab.balance.study import Study

FEWER_WOUNDS = 0.005
"""A fall in the wounds of one attack that is worth a sentence."""


def _wounds_by_leverage(encounter: Encounter, pair: Pair) -> dict[str, list[float]]:
    answers = [one_attack(encounter, pair, leverage=n) for n in range(len(LEVERAGE_DICE) + 1)]
    return {
        option.defense: [float(answer[option.defense].costs["wounds"]) for answer in answers]
        for option in answers[0].options
    }


class TwentyFourReport(GameReport):
    notes = NOTES
    unmodelled = (
        "The author's Guard rules, and the attention that a wild attack saves for them.",
        "Grappling, fear, magic and traits.",
        "The ways around total cover, on which the game master rules.",
    )

    def upgrades(self, who: Combatant) -> Iterator[NextStep]:
        return next_steps(who)

    def bans(self, who: Combatant) -> dict[str, list[str]]:
        single = {kind: [kind] for kind in ("parry", "dodge", "shield", "object")}
        named = single | {"arms": ["off_arm", "main_arm"]}
        known = who.fighter.defense_names
        return {name: [kind for kind in kinds if kind in known] for name, kinds in named.items()}

    def tensions(self, study: "Study") -> Iterator[Topic]:
        negation = next(result for result in study.notes if result.note.key == "negation")
        if negation.trials:
            free = [trial.case for trial in negation.trials if not trial.passed]
            here = f"That happens for {listed(free)}." if free else "It happens in no trial here."
            text = (
                "The text keeps full negation for the dodge, yet one wound fewer from a parry, or "
                f"one free wound on a shield, can cancel an ordinary one-wound hit. {here}"
            )
            yield Topic("Other defenses negate damage too", [text])
        if met := pairs(study.encounter, study.first):
            text = (
                "A wild attack takes pressure in return for attention, which only the author's "
                "Guard rules use. Without them it has no upside of its own."
            )
            yield Topic("Wild attacks buy nothing", [text], [_wild(study.encounter, met)])
            yield _leverage(study.encounter, met)


def _wild(encounter: Encounter, met: list[Pair]) -> Figure:
    rows = []
    for pair in met:
        both = [one_attack(encounter, pair, style=s).options[0] for s in ("focused", "wild")]
        hits, wounds = [percent(o.hit) for o in both], [amount(o.costs["wounds"]) for o in both]
        rows.append([str(pair), *hits, *wounds])
    return TableFigure(
        title="One attack on no defense, focused and wild",
        columns=["match-up", ">hit, focused", ">hit, wild", ">wounds, focused", ">wounds, wild"],
        rows=rows,
    )


def _leverage(encounter: Encounter, met: list[Pair]) -> Topic:
    found = {str(pair): _wounds_by_leverage(encounter, pair) for pair in met}
    fall, case, defense, leverage = max(
        (
            (before - after, case, defense, leverage)
            for case, by_defense in found.items()
            for defense, wounds in by_defense.items()
            for leverage, (before, after) in enumerate(pairwise(wounds))
        ),
        key=lambda entry: entry[0],
    )
    text = "More leverage never makes an attack deal fewer wounds here."
    if fall >= FEWER_WOUNDS:
        before, after = found[case][defense][leverage : leverage + 2]
        text = (
            "More leverage can deal fewer wounds, because a larger die shows its top face less "
            f"often. For {case}, whose defense is “{spoken(defense)}”, an attack deals "
            f"{before:.3f} wounds at leverage {leverage} and {after:.3f} at {leverage + 1}."
        )
    else:
        case = next(iter(found))
    chart = Lines(
        title=f"What leverage does to one attack: {case}",
        axis=Axis("leverage from the game master", list(range(len(LEVERAGE_DICE) + 1))),
        series=[
            Series(spoken(name), found[case][name])
            for name in ("none", "parry", "dodge", "shield", "object", "off_arm", "main_arm")
            if name in found[case] and (name == defense or not name.endswith("arm"))
        ],
        measure="expected wounds",
        unit="plain",
        legend="defense",
    )
    return Topic("Leverage can backfire", [text], [chart])
