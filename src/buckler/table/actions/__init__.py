"""Everything that can be done to a fight. The page and the bots send the same actions."""

from collections.abc import Mapping
from random import Random
from typing import get_args

from buckler.core.words import choose
from buckler.errors import BadInput
from buckler.table.actions import attacks, deeds, footwork, keeping, roster, turns
from buckler.table.actions.base import Action, Change
from buckler.table.flow import Outcome
from buckler.table.log import Entry
from buckler.table.scene import Scene

AnyAction = (
    turns.Start
    | turns.Next
    | turns.GiveTurn
    | turns.Move
    | attacks.Attack
    | attacks.Choose
    | attacks.Auto
    | roster.Add
    | roster.Edit
    | roster.Initiative
    | roster.Hide
    | roster.Flee
    | roster.Remove
    | deeds.Harm
    | deeds.Heal
    | deeds.Set
    | deeds.Wield
    | footwork.TakeCover
    | footwork.LeaveCover
    | footwork.Conceal
    | footwork.Sprint
    | footwork.PickUp
    | footwork.Commit
    | keeping.Jot
    | keeping.SetRules
    | keeping.SetParty
    | keeping.Retitle
    | keeping.Undo
    | keeping.Redo
)
ACTIONS: dict[str, type[Action]] = {
    get_args(kind.model_fields["do"].annotation)[0]: kind for kind in get_args(AnyAction)
}


def read_action(data: object) -> Action:
    if not isinstance(data, Mapping) or "do" not in data:
        raise BadInput('An action names itself, as in {"do": "next"}.')
    name = choose(data["do"], ACTIONS, "action")
    action = ACTIONS[name].read({**data, "do": name})
    try:
        action.model_dump_json()
    except ValueError:
        raise BadInput("This action is nested too deeply, or holds broken text.") from None
    return action


def play(scene: Scene, change: Change, random: Random) -> Outcome:
    """Apply a change, and add what follows from it for the log."""
    after, entries = change.apply(scene, random)
    if not isinstance(change, attacks.Choose):
        attacks.keep_waiting(scene, after, anew=isinstance(change, attacks.Attack | attacks.Auto))
    if entries[0].kind == "change" and after.stored() == scene.stored():
        whose = "".join(f" for {scene.by_id[number].name}" for number in entries[0].who)
        entries = (Entry(text=f"Nothing changes{whose}", who=entries[0].who),)
    if after.verdict and after.verdict != scene.verdict:
        entries += (Entry(kind="end", text=after.verdict),)
    # What the players missed as it happened stays unknown to them once its doer is shown.
    return Outcome(
        after,
        tuple(
            entry
            if after.round and after.hidden.isdisjoint(entry.who)
            else entry.model_copy(update={"told": None})
            for entry in entries
        ),
    )
