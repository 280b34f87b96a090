"""What each combatant dealt, took and broke."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from buckler.engine.review.moves import Strike


@dataclass
class Tally:
    """Of attacks and maneuvers alone. Harm by the game master's hand is nobody's."""

    attacks: int = 0
    hits: int = 0
    dealt: Counter[str] = field(default_factory=Counter)
    """By the game's names for what can be lost."""
    took: Counter[str] = field(default_factory=Counter)
    broke: list[tuple[str, str]] = field(default_factory=list)
    """Each item's bearer, and the item."""
    put_out: list[str] = field(default_factory=list)


def tallies(strikes: Iterable[Strike]) -> defaultdict[str, Tally]:
    """By name."""
    found = defaultdict[str, Tally](Tally)
    for strike in strikes:
        attacker, defender = found[strike.attacker], found[strike.defender]
        attacker.attacks += 1
        attacker.hits += strike.hit
        # What a defense costs when the attack misses is taken, though nobody dealt it.
        attacker.dealt.update(strike.losses if strike.hit else {})
        defender.took.update(strike.losses)
        defender.dealt.update(strike.backlash)
        attacker.took.update(strike.backlash)
        attacker.broke += [(strike.defender, item) for item in strike.broke]
        for name in strike.out:
            (attacker if name == strike.defender else defender).put_out.append(name)
    return found
