"""Everything that can be done to a fight. The page and the bots send the same actions."""

import json
from collections.abc import Mapping
from functools import cache
from random import Random
from typing import get_args

from buckler.core import machine
from buckler.core.game import Game
from buckler.core.position import MoreTargets
from buckler.core.words import choose
from buckler.errors import BadInput, IllegalMove
from buckler.table.actions import (
    attacks,
    bookkeeping,
    conditions,
    from_library,
    gm_edits,
    maneuvers,
    places,
    roster,
    secrets,
    steps,
    teams,
    turns,
    vary,
)
from buckler.table.actions.base import Action
from buckler.table.log import Entry
from buckler.table.play.initiative import rolled_again
from buckler.table.play.turns import Played
from buckler.table.players import secret_names
from buckler.table.scene import Scene, references
from buckler.table.scene.waiting import STEPS, UNFINISHED, waiting
from buckler.table.storage.stored import stored
from buckler.table.support import support_for

_COMMON: tuple[type[Action], ...] = (
    *(turns.Start, turns.Next, turns.Delay, turns.GiveTurn, turns.Move, turns.Initiative),
    *(attacks.Attack, attacks.Declare, attacks.Defend, attacks.Roll, attacks.Choose, attacks.Auto),
    maneuvers.Maneuver,
    *(steps.Step, places.Place, places.SetPlaces, places.StartApart, teams.Team, teams.Morale),
    *(roster.Add, roster.Edit, roster.Remove),
    *(secrets.Hide, secrets.Mask, secrets.Show),
    *(gm_edits.Harm, gm_edits.Heal, gm_edits.Set, gm_edits.Wield, gm_edits.Flee),
    *(conditions.SetCondition, conditions.EndCondition),
    *(bookkeeping.AddNote, bookkeeping.SetRules, bookkeeping.SetParty, bookkeeping.Retitle),
    *(bookkeeping.Undo, bookkeeping.Redo),
    *(vary.Vary, from_library.Save, from_library.Bring),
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


def followed_up(scene: Scene, action: Action, applied: Played, random: Random) -> Played:
    """What an action did to a scene, with what follows from it."""
    after, entries = references.followed(scene, applied.scene), applied.entries
    if action.do in ("add", "edit"):
        references.check_targets(scene, after)
    if scene.encounter.busy and action.do not in STEPS and _grounds(after) != _grounds(scene):
        raise IllegalMove(UNFINISHED)
    if entries[0].kind == "change" and action.do != "save" and _same(after, scene):
        named = {id for entry in entries for id in entry.who}
        whose = ", ".join(each.name for each in scene.members if each.id in named)
        lines = tuple(line for entry in entries for line in entry.lines)
        entries = (
            Entry(
                text="Nothing changes" + f" for {whose}" * bool(whose),
                who=entries[0].who,
                lines=lines,
            ),
        )
    after, entries = Played(after, entries).settled()
    if _stalled(after):
        after, entries = rolled_again(Played(after, entries), random)
    if after.verdict and after.verdict != scene.verdict:
        entries += (Entry(kind="end", text=after.verdict),)
    return Played(after.shown(), tuple(as_seen(after, entry) for entry in entries))


def as_seen(scene: Scene, entry: Entry) -> Entry:
    """With a record of what the players could know as it happened."""
    if not entry.told:
        return entry
    if not scene.encounter.round:
        return entry.model_copy(update={"told": None, "words": ()})
    unseen, wait = tuple(id for id in entry.who if id in scene.hidden), waiting(scene)
    asks = unseen and entry.known_to and entry.waits
    asked = (wait.defender.id,) if asks and wait and wait.do == "defend" else ()
    return entry.model_copy(
        update={
            "told": None if unseen else entry.told,
            "words": secret_names.bound(scene, entry.words),
            "unseen": unseen,
            "known_to": (*entry.known_to, *asked),
        }
    )


def _same(one: Scene, other: Scene) -> bool:
    """Compared as JSON, since to Python a shield of `True` equals one of integrity 1."""
    return json.dumps(stored(one), sort_keys=True) == json.dumps(stored(other), sort_keys=True)


def _stalled(scene: Scene) -> bool:
    """Whether an edit has ended a round's last turn, with somebody left to take another."""
    now = scene.encounter
    due = machine.between_rounds(now) and not now.over and not now.busy
    return due and any(now.combatants[who].takes_turns for who in now.taking_part())


def _grounds(scene: Scene) -> object:
    """What an attack or a step under way rests on, which no edit may change."""
    now = scene.encounter
    involved = list(now.pending[:2] if now.pending else ())
    for entry in now.queue:
        involved += (entry.attacker, *entry.struck) if isinstance(entry, MoreTargets) else entry[:1]
    asked = machine.decision(now) if now.queue and not now.pending else None
    if isinstance(asked, machine.RollStep | machine.ChoosePush):
        involved += asked.contest.guards
    turn = scene.current and (scene.current.id, scene.current.who.fled)
    return [now.combatants[n] for n in involved], type(asked), now.rules, turn
