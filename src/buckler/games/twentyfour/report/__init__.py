"""The report on a 24-System encounter: its maps, its gear and its tensions."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from buckler import limits
from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.words import amount, percent
from buckler.games.twentyfour import catalogue
from buckler.games.twentyfour.report.notes import NOTES, in_hand
from buckler.games.twentyfour.skills import LEVERAGE_DICE, RANKS
from buckler.lab.balance.game_report import GameReport
from buckler.lab.balance.maps import best_map, by_state, worst_enemy
from buckler.lab.balance.section import Finding, Section, Topic, listed, spoken
from buckler.lab.balance.setups import Pair, arena, fresh, one_attack, pairs
from buckler.lab.balance.valuation import Levels, piece
from buckler.lab.figures import Axis, Figure, Lines, Map, Series, TableFigure

if TYPE_CHECKING:
    from buckler.lab.balance.study import Study

FEWER_WOUNDS = 0.005
"""A fall in the wounds of one attack that is worth a sentence."""
_RANKS = list(range(len(RANKS)))
_MAPPED = _RANKS[::2]  # every other rank shows the trend, for far less work
_COVERS = {
    "no cover": ("none", False),
    "cover, not held": ("obstacle", False),
    "a held obstacle": ("obstacle", True),
    "a held structure": ("structure", True),
}


def _by_skill(encounter: Encounter, name: str, attacks: int) -> Iterator[Map]:
    who = encounter[name]
    foes = [worst_enemy(encounter, name, melee=rank, ranged=rank) for rank in _MAPPED]
    weapon = in_hand(foes[0])

    def by(skill: str) -> Iterator[Map]:
        ranked = [fresh(encounter, who, **{skill.lower(): rank}) for rank in _MAPPED]
        return best_map(
            f"By {skill} against the attacker's skill",
            Axis(f"{name}'s {skill} rank", _MAPPED),
            Axis(f"{foes[0].sheet.name}'s rank with the {weapon.name}", _MAPPED),
            lambda y, x: arena(encounter, ranked[y], foes[x]),
            attacks,
        )

    # Melee matters to a defender only through the parry.
    if in_hand(fresh(encounter, who)).parry and weapon.range == "melee":
        yield from by("Melee")
    yield from by("Athletics")


def _by_stamina(encounter: Encounter, name: str, attacks: int) -> Iterator[Map]:
    floor = encounter.rules.model_dump()["stamina_floor"]
    return by_state(encounter, name, attacks, "stamina", "stamina", floor)


def _kinds(field: str, kinds: Iterable[str], own: object) -> Levels:
    names = {kind: f"{kind} {field}".replace("none", "no") for kind in kinds}
    return Levels(field, {name: {field: kind} for kind, name in names.items()}, names.get(str(own)))


def _one_step(field: str, name: str, value: int, most: int) -> Levels:
    """From one below the sheet's number to it, or from 0 to 1."""
    low = min(max(0, value - 1), most - 1)
    return Levels(field, {f"{name} {n}": {field: n} for n in (low, low + 1)}, f"{name} {value}")


def _covers(who: Combatant) -> Levels:
    sheet: Any = who.sheet
    now, state = (who.state.status.cover, sheet.hold_cover), who.written().get("state", {})
    covers = _COVERS | ({"cover, not held": now} if now == ("structure", False) else {})
    # A cover in the state would hide the sheet's.
    moved = {"state": state} if state.pop("cover", None) else {}
    levels = {name: {"cover": c, "hold_cover": held} | moved for name, (c, held) in covers.items()}
    return Levels("cover", levels, next((name for name in covers if covers[name] == now), None))


def _wounds_by_leverage(encounter: Encounter, pair: Pair) -> dict[str, list[float]]:
    answers = [one_attack(encounter, pair, leverage=n) for n in range(len(LEVERAGE_DICE) + 1)]
    return {
        option.defense: [float(answer[option.defense].costs["wounds"]) for answer in answers]
        for option in answers[0].options
    }


class TwentyFourReport(GameReport):
    maps = (_by_skill, _by_stamina)
    notes = NOTES
    rulings = (
        ("T4", "Each point of stamina below 0 is 1 pressure, and 1 off a parry or dodge."),
        ("T5", "Legs that hold cover may still dodge. Spent or disabled legs lose the cover."),
        ("T6", "A skill's average takes the place of the base DC, and never falls below it."),
        ("T6", "A wounded limb takes 1 off the parry or dodge that uses it."),
        ("T7", "One who is in total cover makes no attacks either."),
        ("T8", "A weapon has 3 integrity and an object 2. A fist deals 1 wound at 2 pressure."),
        ("T9", "Wear on gear is the crit level, doubled for a chopping weapon."),
        ("T9", "A parry never deflects the extra wounds of a critical."),
        ("T9", "A Partial Critical strikes the main arm, then the legs, then the off arm."),
        ("T10", "One with nothing left to attack with is out of the fight."),
    )
    unmodelled = (
        "The author's Guard rules, and the attention that a wild attack saves for them.",
        "Grappling, fear, magic and traits.",
        "The ways around total cover, on which the game master rules.",
    )

    def choices(self, encounter: Encounter, who: Combatant) -> Iterator[Levels]:
        sheet: Any = who.sheet
        yield _kinds("armor", catalogue.ARMOR, sheet.armor)
        if not isinstance(sheet.armor, str):
            yield piece("armor", "armor", {"armor": "none"})
        for item in ("shield", "object") if sheet.body.arms else ():
            carried = getattr(sheet, item)
            levels = {f"no {item}": {item: False}, item: {item: carried or True}}
            yield Levels(item, levels, item if carried else None)
        for weapon in sheet.weapons:
            others = [other for other in sheet.weapons if other is not weapon]
            if others or sheet.body.arms:
                yield piece("weapon", weapon.name, {"weapons": others})
        ranges = {weapon.range for weapon in sheet.weapons} or {"melee"}
        for skill in (*sorted(ranges), "athletics"):
            if isinstance(rank := getattr(sheet, skill), int):
                yield _one_step(skill, f"{skill.title()} rank", rank, _RANKS[-1])
        yield _one_step("stamina", "stamina", sheet.stamina, limits.NUMBER)
        yield _covers(who)
        yield _kinds("concealment", ("none", "light", "heavy"), sheet.concealment)

    def add_reversals(self, encounter: Encounter, first: str, section: Section) -> None:
        """Where more leverage makes one attack deal fewer wounds."""
        found = {str(p): _wounds_by_leverage(encounter, p) for p in pairs(encounter, first)}
        if not found:
            return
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
            told = (
                f"More leverage is worse for the attacker: for {case}, whose defense is "
                f"“{spoken(defense)}”, an attack deals {before:.3f} wounds at leverage {leverage} "
                f"and {after:.3f} at {leverage + 1}."
            )
            section.findings.append(Finding("leverage_reversal", told, flag="reversal"))
            text = (
                "More leverage can deal fewer wounds, because a larger leverage die shows its top "
                "face, and so makes a Partial Critical, less often."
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
        section.text.append(text)
        section.figures.append(chart)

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
        if study.valuations:
            worse = [
                f"{valued.defender} ({reversal.more} below {reversal.less})"
                for valued in study.valuations
                for reversal in valued.reversals
                if reversal.topic == "armor"
            ]
            here = f"It does for {listed(worse)}." if worse else "It does for nobody valued here."
            text = (
                "Armor turns wounds into lost stamina. The tired parry and dodge worse, and with "
                "no stamina left nothing more converts, so more armor can lower the chance to "
                f"survive. {here}"
            )
            yield Topic("Armor tires its wearer", [text])
        if met := pairs(study.encounter, study.first):
            text = (
                "A wild attack takes pressure in return for attention, which only the author's "
                "Guard rules use. Without them it has no upside of its own."
            )
            yield Topic("Wild attacks buy nothing", [text], [_wild(study.encounter, met)])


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
