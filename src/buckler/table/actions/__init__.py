"""Everything that can be done to a fight. The page and the bots send the same actions."""

from collections.abc import Mapping
from functools import cache
from random import Random
from typing import get_args

from buckler.core.game import Game
from buckler.core.words import choose
from buckler.errors import BadInput, IllegalMove
from buckler.table.actions import attacks, bookkeeping, gm_edits, roster, turns, vary
from buckler.table.actions.base import Action, SceneAction
from buckler.table.log import Entry
from buckler.table.scene import Scene
from buckler.table.stored import stored
from buckler.table.support import support_for
from buckler.table.turns import Played

_COMMON: tuple[type[Action], ...] = (
    *(turns.Start, turns.Next, turns.Delay, turns.GiveTurn, turns.Move, turns.Initiative),
    *(attacks.Attack, attacks.Choose, attacks.Auto),
    *(roster.Add, roster.Edit, roster.Hide, roster.Remove),
    *(gm_edits.Harm, gm_edits.Heal, gm_edits.Set, gm_edits.Wield, gm_edits.Flee),
    *(bookkeeping.AddNote, bookkeeping.SetRules, bookkeeping.SetParty, bookkeeping.Retitle),
    *(bookkeeping.Undo, bookkeeping.Redo),
    vary.Vary,
)


@cache
def actions_of(game: Game) -> dict[str, type[Action]]:
    kinds: tuple[type[Action], ...] = (*_COMMON, *support_for(game).actions)
    return {get_args(kind.model_fields["do"].annotation)[0]: kind for kind in kinds}


def read_action(game: Game, data: object) -> Action:
    if not isinstance(data, Mapping) or "do" not in data:
        raise BadInput('An action names itself, as in {"do": "next"}.')
    name = choose(data["do"], actions_of(game), "action")
    action = actions_of(game)[name].read({**data, "do": name})
    try:
        action.model_dump_json()
    except ValueError:
        raise BadInput("This action is nested too deeply, or holds broken text.") from None
    return action


def play(scene: Scene, action: SceneAction, random: Random) -> Played:
    """Apply an action, and add what follows from it."""
    after, entries = action.apply(scene, random)
    if scene.encounter.pending and action.do != "choose" and _grounds(after) != _grounds(scene):
        raise IllegalMove("An attack is waiting on a choice. Choose that first, or undo.")
    if entries[0].kind == "change" and stored(after) == stored(scene):
        whose = "".join(f" for {each.name}" for each in scene.members if each.id in entries[0].who)
        entries = (Entry(text=f"Nothing changes{whose}", who=entries[0].who),)
    after, entries = Played(after, entries).settled()
    if after.verdict and after.verdict != scene.verdict:
        entries += (Entry(kind="end", text=after.verdict),)
    # What the players missed as it happened stays unknown to them once its doer is shown.
    return Played(
        after,
        tuple(
            entry
            if after.encounter.round and after.hidden.isdisjoint(entry.who)
            else entry.model_copy(update={"told": None})
            for entry in entries
        ),
    )


def _grounds(scene: Scene) -> object:
    """What an attack under way rests on, which no edit may change."""
    now = scene.encounter
    if not now.pending:
        return None
    two = [now.combatants[index] for index in now.pending[:2]]
    return two, now.rules, scene.current and (scene.current.id, scene.current.who.fled)
