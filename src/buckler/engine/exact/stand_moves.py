"""One defender's transitions as arrays, so that NumPy can move all its states at once."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from buckler import limits
from buckler.core.chance import Chance
from buckler.core.game import AnyAttack, AnyFighter, Option
from buckler.engine.policies import habits
from buckler.engine.policies.greedy import Greed
from buckler.engine.transitions.batches import UNKNOWN, Column, grown
from buckler.engine.transitions.store import Transitions
from buckler.errors import TooLarge

Ids = NDArray[np.int32]
Floats = NDArray[np.float64]
_BATCH = 2_000  # states between one sign of life and the next
_SAMPLE = 1_000


def too_large(limit: str) -> TooLarge:
    return TooLarge(
        f"This stand is too large to work out exactly: it passes the limit of {limit}. "
        "Ask `buckler stand` for fewer rounds or one --tactic, or use `buckler simulate`."
    )


def _append(matrix: NDArray[Any], at: int, rows: Sequence[Sequence[Any]]) -> NDArray[Any]:
    """Write ragged rows from row `at`, each padded with zeros."""
    if not rows:
        return matrix
    width = max(matrix.shape[1], *map(len, rows))
    matrix = grown(matrix, at + len(rows), 0)
    if width > matrix.shape[1]:
        matrix = np.pad(matrix, ((0, 0), (0, width - matrix.shape[1])))
    matrix[at : at + len(rows)] = [
        row if len(row) == width else (*row, *[0] * (width - len(row))) for row in rows
    ]
    return matrix


class Space:
    """The states of one defender. Number 0 stands for no state, and counts as out."""

    def __init__(self, fighter: AnyFighter) -> None:
        self.fighter = fighter
        self.rules = Transitions()
        self.rules.state_id(fighter, None)
        self.greed = Greed(self.rules)
        self.heartbeat: Callable[[], None] = lambda: None
        self.rows: dict[int, list[int]] = {}
        """Shared by attacks that differ only in their aim."""
        self._fighting = np.zeros(1, np.bool_)
        self._against: dict[int, Against] = {}

    def __len__(self) -> int:
        return len(self.rules.states)

    def number(self, state: Any) -> int:
        return self.rules.state_id(self.fighter, state)

    def fighting(self) -> NDArray[np.bool_]:
        """For every state so far, whether it is still in the fight."""
        if fresh := self.rules.states[len(self._fighting) :]:
            out = np.fromiter(map(self.fighter.is_out, fresh), np.bool_)
            self._fighting = np.concatenate([self._fighting, ~out])
        return self._fighting

    def against(self, attack: AnyAttack) -> "Against":
        number = self.rules.attack_id(attack)
        if number not in self._against:
            self._against[number] = Against(self, number)
        return self._against[number]

    def check_size(self, foreseen: int) -> None:
        self.heartbeat()
        if self.rules.outcomes + foreseen > limits.STAND_OUTCOMES:
            raise too_large(f"{limits.STAND_OUTCOMES:,} outcomes")


class Change:
    """Something that happens without dice, such as the start of a turn."""

    def __init__(self, space: Space, change: Callable[[Any], Any]) -> None:
        self._space, self._change = space, change
        self._after = Column()

    def __call__(self, ids: Ids) -> Ids:
        return self._after.at(ids, self._follow).astype(np.int32)

    def _follow(self, number: int) -> int:
        state = self._space.rules.states[number]
        later = self._change(state)
        return number if later is state else self._space.number(later)


class Against:
    """What one attack does to each state. Defenses are numbered as the fighter lists them."""

    def __init__(self, space: Space, attack: int, only: tuple[str, ...] | None = None) -> None:
        self._space, self._attack, self._only = space, attack, only
        self._narrowed: dict[tuple[str, ...], Against] = {}
        self._names = space.fighter.defense_names
        self._defense = {name: number for number, name in enumerate(self._names)}
        self._first: Ids = np.empty(0, np.int32)
        self._menu: Ids = np.empty(0, np.int32)
        self._greedy: dict[int, Ids] = {}
        self._menus: dict[int, tuple[int, list[tuple[Option[Any], int]]]] = {}
        self._menu_chances: Ids = np.zeros((0, len(self._names)), np.int32)
        self._menu_places: Ids = np.zeros((0, len(self._names)), np.int32)
        self._chances: dict[Chance[Any], int] = {}
        self._weights: Floats = np.zeros((0, 0))
        self._after: Ids = np.zeros((0, 0), np.int32)
        self._rows = 0

    def keeping_to(self, priority: tuple[str, ...]) -> "Against":
        """The same with only a priority list's pick legal, so that no work goes on the rest."""
        if priority not in self._narrowed:
            self._narrowed[priority] = Against(self._space, self._attack, priority)
        return self._narrowed[priority]

    @property
    def width(self) -> int:
        """The most results that a roll has had."""
        return int(self._after.shape[1])

    def legal(self, ids: Ids) -> NDArray[np.bool_]:
        """For each state, whether each defense is legal."""
        self._first = grown(self._first, len(self._space))
        self._menu = grown(self._menu, len(self._space))
        new = ids[self._first[ids] == UNKNOWN].tolist()
        batch, total, before = 1, len(new), self._space.rules.outcomes
        while new:
            self._fill(new[-batch:])
            del new[-batch:]
            # The cost so far foretells the rest, so work bound for the limit is refused early.
            done, spent = total - len(new), self._space.rules.outcomes - before
            self._space.check_size(spent * len(new) // done if done > _SAMPLE else 0)
            batch = max(1, _BATCH * 4 // self.width)
        return np.asarray(self._menu_places[self._menu[ids]] >= 0)

    def _fill(self, states: list[int]) -> None:
        rules, attack = self._space.rules, self._attack
        rows: list[list[int]] = []
        known = self._space.rows
        firsts, menus = [], []
        asked = np.array(states), np.full(len(states), attack)
        found = rules.menu_ids(*asked).tolist(), rules.pairs(*asked).tolist()
        for state, menu, pair in zip(states, *found, strict=True):
            number, shaped = self._menus.get(menu) or self._add_menu(menu)
            menus.append(number)
            firsts.append(self._rows + len(rows))
            for option, shape in shaped:
                row = known.get(pair + shape)
                if row is None:
                    row = known[pair + shape] = rules.row(state, attack, option)[0]
                rows.append(row)
        self._after = _append(self._after, self._rows, rows)
        self._rows += len(rows)
        self._menu[states] = menus
        self._first[states] = firsts

    def _add_menu(self, number: int) -> tuple[int, list[tuple[Option[Any], int]]]:
        offered, menu = self._space.rules.menus[number], len(self._menus)
        shaped = list(zip(offered.menu.options, offered.shapes, strict=True))
        if self._only is not None:
            shaped = [shaped[habits.first_legal(self._only, offered.menu)]]
        self._menu_places = grown(self._menu_places, menu + 1)
        self._menu_chances = grown(self._menu_chances, menu + 1)
        for place, (option, _) in enumerate(shaped):
            chance = option.chance
            if chance not in self._chances:
                weights = [weight / chance.total for weight in chance.weights]
                self._weights = _append(self._weights, len(self._chances), [weights])
                self._chances[chance] = len(self._chances)
            self._menu_places[menu, self._defense[option.defense]] = place
            self._menu_chances[menu, self._defense[option.defense]] = self._chances[chance]
        self._menus[number] = menu, shaped
        return menu, shaped

    def after(self, ids: Ids, defenses: NDArray[Any]) -> Ids:
        """For pairs of a state and a legal defense, the state after each result."""
        rows = self._first[ids] + self._menu_places[self._menu[ids], defenses]
        return np.asarray(self._after.take(rows, axis=0))

    def weights(self, ids: Ids, defenses: NDArray[Any]) -> Floats:
        """For the same pairs, the chance of each result."""
        chances = self._menu_chances[self._menu[ids], defenses]
        return np.asarray(self._weights[:, : self.width].take(chances, axis=0))

    def by_priority(self, ids: Ids, priority: Sequence[str]) -> Ids:
        menus = [self._space.rules.menus[number].menu for number in self._menus]
        picks = [self._defense[habits.by_priority(priority, menu).defense] for menu in menus]
        return np.array(picks, np.int32)[self._menu[ids]]

    def by_greed(self, ids: Ids, stake: int) -> Ids:
        picks = grown(self._greedy.get(stake, np.empty(0, np.int32)), len(self._space))
        self._greedy[stake] = picks
        new = ids[picks[ids] == UNKNOWN].astype(np.int64)
        if len(new):
            places, chosen = self._menu_places[self._menu[new]], np.zeros_like(new)
            weighs = places.max(axis=1) > 0
            states = new[weighs]
            attacks, stakes = np.full_like(states, self._attack), np.full_like(states, stake)
            menus = self._space.rules.menu_ids(states, attacks)
            chosen[weighs] = self._space.greed.pick(states, attacks, menus, stakes)[0]
            picks[new] = (places == chosen[:, None]).argmax(axis=1)
        return np.asarray(picks[ids])
