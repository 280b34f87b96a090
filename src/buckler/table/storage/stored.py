"""A scene to and from the plain data that docs/storage.md describes."""

from dataclasses import replace
from typing import Any

from buckler.core.encounter import Encounter
from buckler.core.game import Game
from buckler.core.position import Pending, Turn
from buckler.core.rules import HouseRules
from buckler.core.sheet import Mask, OwnCondition
from buckler.core.turn_field import Queue, read_queue, write_queue
from buckler.games import find_game
from buckler.table.combatants import from_sheet, in_state
from buckler.table.scene import Link, Member, Scene
from buckler.table.scene.public_names import PublicName
from buckler.table.support import support_for


def stored(scene: Scene) -> dict[str, Any]:
    now, ids = scene.encounter, [member.id for member in scene.members]
    pending = now.pending and now.pending._asdict() | {
        "attacker": now.combatants[now.pending.attacker].name,
        "defender": now.combatants[now.pending.defender].name,
        "orders": now.pending.orders.written(),
        "choices": dict(now.pending.choices),
        "typed": scene.typed,
        "ask": scene.ask,
    }
    return {
        "title": scene.title,
        "system": now.game.name,
        "rules": now.rules.model_dump(mode="json"),
        "seats": [member.stored for member in scene.members],
        "round": now.round,
        "order": [member.id for member in scene.in_order],
        "turn": now.turn and ids[now.turn.who],
        "attacks_made": now.turn.attacks_made if now.turn else 0,
        "acted": sorted(ids[n] for n in now.acted),
        "delayed": [[ids[turn.who], turn.attacks_made] for turn in now.delayed],
        "awaited": [[ids[n], ids[after]] for n, after in now.awaited],
        "pending": pending,
        "hidden": sorted(scene.hidden),
        "party": scene.party,
        "last_id": scene.last_id,
        "masks": [[id, mask.shorthand()] for id, mask in sorted(scene.masks.items())],
        "known": sorted(scene.known.items()),
        "together": scene.together,
        **_ground(scene, ids),
    }


def _ground(scene: Scene, ids: list[int]) -> dict[str, Any]:
    """What format 4 added. A scene that has none of it leaves it out."""
    now, turns = scene.encounter, filter(None, (scene.encounter.turn, *scene.encounter.delayed))
    queue = write_queue(now)
    found = {
        "places": now.places,
        "allies": now.allies,
        "bystanders": now.bystanders,
        "stepped": sorted(ids[turn.who] for turn in turns if turn.stepped),
        "resumed": bool(now.turn and now.turn.resumed),
        "queue": queue and queue | {"typed": scene.typed, "ask": scene.ask},
    }
    return {field: value for field, value in found.items() if value}


def _member(game: Game, rules: HouseRules, data: dict[str, Any]) -> Member:
    fresh = replace(from_sheet(game, rules, data["sheet"]), fled=data["fled"])
    return Member(
        data["id"],
        in_state(fresh, data["state"]),
        support_for(game),
        data["initiative"],
        data.get("overflow", {}),
        saved=Link(*data["saved"]) if "saved" in data else None,
        own_conditions=tuple(map(OwnCondition.read, data.get("own_conditions", ()))),
        identity=data["identity"],
        copy_of=data.get("copy_of", ""),
        weapon_ids=data.get("weapon_ids", {}),
    )


def restored(data: dict[str, Any]) -> Scene:
    game = find_game(data["system"])
    rules = game.rules.read(data["rules"])
    members = [_member(game, rules, each) for each in data["seats"]]
    index = {member.id: n for n, member in enumerate(members)}
    order, turn = data["order"], data["turn"]
    stepped, resumed = data.get("stepped", ()), data.get("resumed", False)
    now = Encounter(
        game,
        rules,
        tuple(member.who for member in members),
        round=data["round"],
        order=tuple(index[n] for n in order) if data["round"] else (),
        turn=turn and Turn(index[turn], data["attacks_made"], turn in stepped, resumed),
        acted=frozenset(index[n] for n in data["acted"]),
        delayed=tuple(Turn(index[n], made, n in stepped, True) for n, made in data["delayed"]),
        awaited=tuple((index[n], index[after]) for n, after in data.get("awaited", ())),
        places=tuple(data.get("places", ())),
        allies=tuple(map(tuple, data.get("allies", ()))),
        bystanders=tuple(data.get("bystanders", ())),
    )
    if queue := data.get("queue", {}):
        now = read_queue(now, Queue.read({field: queue.get(field) for field in Queue.model_fields}))
    if attack := data["pending"] or {}:
        pending = Pending(
            now.index(attack["attacker"]),
            now.index(attack["defender"]),
            game.orders.read(attack["orders"]),
            attack["defense"],
            attack["faces"] and tuple(map(tuple, attack["faces"])),
            tuple(attack["choices"].items()),
        )
        now = replace(now, pending=pending)
    return Scene(
        data["title"],
        now,
        tuple(members),
        frozenset(data["hidden"]),
        tuple(data["party"]),
        tuple(map(tuple, (attack or queue).get("typed", ()))),
        data["last_id"],
        (attack or queue).get("ask", False),
        {id: Mask.read(mask) for id, mask in data["masks"]},
        data["together"],
        known={id: tuple(PublicName(*n) for n in names) for id, names in data["known"]},
    )
