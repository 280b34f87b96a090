"""The party's states between fights, by the table's rules of what lasts and what a rest restores.

Those rules are plain Python, and thousands of days end in the same few states. So each state that
a member can be in between fights gets a number, and the rules are asked once for each.
"""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

from buckler import limits
from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.errors import BadInput
from buckler.table.combatants import state_of
from buckler.table.library.saved import Character, Rest
from buckler.table.scene import Member
from buckler.table.support import support_for

AS_LISTED, LEFT_BEHIND = 0, -1
"""The numbers of a member as the day begins, and of one who is out."""


class Characters:
    """The states that members have been in between fights, by number."""

    def __init__(self) -> None:
        self.characters = [Character({}, {}, {})]
        self._numbers: dict[str, int] = {}

    def number(self, character: Character) -> int:
        key = repr((character.damage, character.state))
        if key not in self._numbers:
            self._numbers[key] = len(self.characters)
            self.characters.append(character._replace(sheet={}))
        return self._numbers[key]


class Traveler:
    """One member of the party, in one fight of the day."""

    def __init__(
        self, fight: Encounter, name: str, rest: Collection[str], known: Characters
    ) -> None:
        self.who: Combatant = fight[name]
        self._fight, self._rest, self._known = fight, rest, known
        support, own = support_for(fight.game), self.who.sheet.own_conditions
        self._member = member = Member(0, self.who, support, own_conditions=own)
        self._resting = Rest(member)
        lasting = support.lasting_fields(self.who)
        # The fight may give it a state of its own, such as being caught unaware.
        self._own = {k: v for k, v in state_of(self.who).items() if k not in lasting}
        self._left: dict[str, int] = {}

    def arriving(self, number: int) -> Any:
        """Its state in this fight, when it arrives as the character with this number."""
        if number == AS_LISTED:
            return self.who.state
        if number == LEFT_BEHIND:
            return self._out()
        character, fight = self._known.characters[number], self._fight
        here = character._replace(
            sheet=self._member.stored["sheet"], state=self._own | character.state
        )
        return here.member(fight.game, fight.rules, self.who.side).who.state

    def _out(self) -> Any:
        """Any state in which it is out, which spares the engine a cast without it; or else None."""
        with suppress(BadInput):
            fallen = self._member.support.harm(self.who, limits.HIT_POINTS, None)[0]
            return fallen.state if fallen.is_out else None
        return None

    def leaving(self, state: Any) -> int:
        """The number of the character that it is after the fight and the rest."""
        if state is None or (who := self.who.with_state(state)).is_out:
            return LEFT_BEHIND
        lasting = repr(self._member.support.lasting_state(who))
        if lasting not in self._left:
            character = Character.of(replace(self._member, who=who))
            rested = self._resting.after(character, self._rest) if self._rest else character
            self._left[lasting] = self._known.number(rested)
        return self._left[lasting]
