"""The report on a 24-System encounter: its maps, its gear and its tensions."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from buckler import limits
from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.words import amount, percent
from buckler.games.twentyfour import catalogue
from buckler.games.twentyfour.report.notes import NOTES, in_hand
from buckler.games.twentyfour.skills import LEVERAGE_DICE, RANKS
from buckler.lab.balance.game_report import CROWD, MAP_OUTCOMES, GameReport
from buckler.lab.balance.maps import CROWDS, best_map
from buckler.lab.balance.section import Finding, Section, Topic, listed, spoken
from buckler.lab.balance.setups import Pair, arena, fresh, one_attack, pairs, threats
from buckler.lab.balance.valuation import Level, Levels, piece
from buckler.lab.figures import Axis, Figure, Lines, Map, Series, TableFigure

if TYPE_CHECKING:
    from buckler.lab.balance.study import Study

FEWER_WOUNDS = 0.005
"""A fall in the wounds of one attack that is worth a sentence."""
_RANKS = list(range(len(RANKS)))
_STAMINA_ROWS = 9
_COVERS = {
    "no cover": ("none", False),
    "cover, not held": ("obstacle", False),
    "a held obstacle": ("obstacle", True),
    "a held structure": ("structure", True),
}


def _by_skill(encounter: Encounter, name: str, attacks: int) -> Iterator[Map]:
    who, foe = encounter[name], threats(encounter, encounter[name])[0]

    def mapped(skills: list[str], ranks: list[int], fewest: int) -> list[Map]:
        titled = listed(map(str.title, skills))
        ranked = [fresh(encounter, who, **dict.fromkeys(skills, rank)) for rank in ranks]
        foes = [fresh(encounter, foe, melee=rank, ranged=rank, attacks=1) for rank in ranks]
        found = best_map(
            f"By {titled} against the attacker's skill",
            Axis(f"{name}'s {titled} rank", ranks),
            Axis(f"{foe.sheet.name}'s rank with the {in_hand(foes[0]).name}", ranks),
            lambda y, x: arena(encounter, ranked[y], foes[x]),
            attacks,
            MAP_OUTCOMES,
            fewest,
        )
        return list(found)

    # Melee matters to a defender only through the parry.
    parries = in_hand(fresh(encounter, who)).parry and in_hand(foe).range == "melee"
    skills = ["melee", "athletics"] if parries else ["athletics"]
    for done, skill in enumerate(skills):
        if not (found := mapped([skill], _RANKS, attacks)):
            # Looking far enough ahead matters more than showing every rank of each skill.
            yield from mapped(skills[done:], _RANKS[::2], 1)
            return
        yield from found


def _by_stamina(encounter: Encounter, name: str, attacks: int) -> Iterator[Map]:
    who, rules = fresh(encounter, encounter[name]), encounter.rules.model_dump()
    foe = fresh(encounter, threats(encounter, encounter[name])[0], attacks=1)
    low, full = rules["stamina_floor"], who.state.stamina
    steps = range(_STAMINA_ROWS)
    levels = sorted({low + round((full - low) * step / steps[-1]) for step in steps})
    tired = [who.with_state(who.state._replace(stamina=level)) for level in levels]
    return best_map(
        "By stamina left and number of attackers",
        Axis(f"{name}'s stamina", levels),
        CROWD._replace(title=f"{CROWD.title} like {foe.sheet.name}"),
        lambda y, x: arena(encounter, tired[y], *[foe] * CROWDS[x]),
        attacks,
        MAP_OUTCOMES,
    )


def _choices(topic: str, levels: dict[str, dict[str, object]], sheet: Any) -> Levels:
    """A choice of named kinds, among which the sheet's own may be."""
    matches = [all(getattr(sheet, f) == v for f, v in level.items()) for level in levels.values()]
    own = matches.index(True) if any(matches) else None
    return Levels(topic, [Level(*level) for level in levels.items()], own)


def _one_step(topic: str, name: str, value: int, most: int) -> Levels:
    """From one below the sheet's number to it, or from 0 to 1."""
    low = min(max(0, value - 1), most - 1)
    return Levels(topic, [Level(f"{name} {n}", {topic: n}) for n in (low, low + 1)], value - low)


def _wounds_by_leverage(encounter: Encounter, pair: Pair) -> dict[str, list[float]]:
    choice = [one_attack(encounter, pair, leverage=n) for n in range(len(LEVERAGE_DICE) + 1)]
    return {
        option.defense: [float(answer[option.defense].costs["wounds"]) for answer in choice]
        for option in choice[0].options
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
        armors: dict[str, dict[str, object]] = {
            f"{kind} armor".replace("none", "no"): {"armor": kind} for kind in catalogue.ARMOR
        }
        yield _choices("armor", armors, sheet)
        if not isinstance(sheet.armor, str):
            yield piece("armor", "armor", {"armor": "none"})
        for item in ("shield", "object") if sheet.body.arms else ():
            carried = getattr(sheet, item)
            levels = [Level(f"no {item}", {item: False}), Level(item, {item: carried or True})]
            yield Levels(item, levels, int(bool(carried)))
        for weapon in sheet.weapons:
            others = [other for other in sheet.weapons if other is not weapon]
            if others or sheet.body.arms:
                yield piece("weapon", weapon.name, {"weapons": others})
        ranges = {weapon.range for weapon in sheet.weapons} or {"melee"}
        for skill in (*sorted(ranges), "athletics"):
            if isinstance(rank := getattr(sheet, skill), int):
                yield _one_step(skill, f"{skill.title()} rank", rank, _RANKS[-1])
        yield _one_step("stamina", "stamina", sheet.stamina, limits.NUMBER)
        covers: dict[str, dict[str, object]] = {
            label: {"cover": cover, "hold_cover": held} for label, (cover, held) in _COVERS.items()
        }
        if (sheet.cover, sheet.hold_cover) == ("structure", False):
            covers["cover, not held"]["cover"] = "structure"
        yield _choices("cover", covers, sheet)
        veils: dict[str, dict[str, object]] = {
            f"{kind} concealment".replace("none", "no"): {"concealment": kind}
            for kind in ("none", "light", "heavy")
        }
        yield _choices("concealment", veils, sheet)

    def reversals(self, encounter: Encounter, first: str) -> Section | None:
        """Where more leverage makes one attack deal fewer wounds."""
        choices = {str(p): _wounds_by_leverage(encounter, p) for p in pairs(encounter, first)}
        if not choices:
            return None
        fall, case, defense, leverage = max(
            (
                (before - after, case, defense, leverage)
                for case, by_defense in choices.items()
                for defense, wounds in by_defense.items()
                for leverage, (before, after) in enumerate(pairwise(wounds))
            ),
            key=lambda entry: entry[0],
        )
        findings, text = [], "More leverage never makes an attack deal fewer wounds here."
        if fall >= FEWER_WOUNDS:
            before, after = choices[case][defense][leverage : leverage + 2]
            told = (
                f"More leverage is worse for the attacker: for {case}, whose defense is "
                f"“{spoken(defense)}”, an attack deals {before:.3f} wounds at leverage {leverage} "
                f"and {after:.3f} at {leverage + 1}."
            )
            findings.append(Finding("leverage_reversal", told, flag="reversal"))
            text = (
                "More leverage can deal fewer wounds, because a larger leverage die shows its top "
                "face, and so makes a Partial Critical, less often."
            )
        else:
            case = next(iter(choices))
        chart = Lines(
            title=f"What leverage does to one attack: {case}",
            axis=Axis("leverage from the game master", list(range(len(LEVERAGE_DICE) + 1))),
            series=[
                Series(spoken(name), choices[case][name])
                for name in ("none", "parry", "dodge", "shield", "object", "off_arm", "main_arm")
                if name in choices[case] and (name == defense or not name.endswith("arm"))
            ],
            measure="expected wounds",
            unit="plain",
            legend="defense",
        )
        return Section("worth", "", [text], findings, [chart])

    def tensions(self, study: "Study") -> Iterator[Topic]:
        negation = next(result for result in study.notes if result.key == "negation")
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
                f"{valued.defender} ({reversal.more.label} below {reversal.less.label})"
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
