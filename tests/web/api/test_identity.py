"""A combatant is the same one through renames, downloads and later fights, and no namesake is."""

import pytest
from table.seated import HABITS, TWENTYFOUR

from web.serving import Remote

LISTED = TWENTYFOUR | {"rules": {"initiative": "listed"}}
FOES = LISTED | {"combatants": TWENTYFOUR["combatants"][2:]}


@pytest.fixture
def fight(served):
    fight = served.create(encounter=LISTED)
    fight.do("start")
    return fight


def seat(fight, name):
    return fight.served.gm.post(f"{fight.path}/players", json={"who": [name]}).json()["link"]


def state(fight, link):
    answer = fight.served.gm.get(f"{link}/state")
    assert answer.status_code == 200, answer.text
    return answer.json()


def in_view(fight, link):
    return [who["name"] for who in state(fight, link)["combatants"]]


def numbers_seen(fight, link):
    return [who["name"] for who in state(fight, link)["combatants"] if "stamina" in str(who)]


def uploaded(fight, file):
    data = fight.served.gm.get(f"{fight.path}/{file}").content
    answer = fight.served.gm.post("/api/uploads", files={"file": (file, data)})
    assert answer.status_code == 201, answer.text
    return Remote(fight.served, answer.json()["id"])


def test_a_seat_stays_with_its_combatant_when_another_takes_its_name(fight):
    phone, mara = seat(fight, "Mara"), fight.who("Mara")["identity"]
    fight.do("edit", who="Mara", sheet={"name": "Marah", "side": "party"})
    fight.do("add", sheet={"name": "Mara", "side": "party"})
    assert state(fight, phone)["who"] == ["Marah"]
    fight.do("harm", who=[mara], amount=1)
    assert (fight.who("Marah")["state"], fight.who("Mara")["state"]) == (
        {"wounds": {"core": 1}},
        {},
    )
    fight.do("remove", who=mara)
    refused = fight.send(fight.get()["revision"], {"do": "harm", "who": [mara], "amount": 1})
    assert "no longer in this fight" in refused.json()["error"]
    assert state(fight, phone)["choice"] is None


def test_a_foes_seat_takes_over_no_namesake_in_the_next_fight(served, fight):
    phone = seat(fight, "Raider")
    later = served.create(encounter=FOES, survivors={"fight": fight.id})
    later.do("hide", who="Raider")
    later.do("start")
    assert in_view(fight, phone) == ["Mara", "Ives", "Wolf 1", "Wolf 2"]
    assert [(each["who"], each["absent"]) for each in later.get("/players")] == [([], ["Raider"])]


@pytest.mark.parametrize("side", ["party", "Company"])
@pytest.mark.parametrize("prisoners", [None, ["Mara", "Wolf 1"]])
def test_a_tick_on_the_foes_is_for_one_fight(served, side, prisoners):
    mara = TWENTYFOUR["combatants"][0] | {"side": side}
    fight = served.create(encounter=FOES | {"combatants": [*FOES["combatants"], mara]})
    fight.do("party", sides=["foes", side])
    orcs = LISTED | {"combatants": [{"name": "Orc", "side": "foes"}]}
    later = served.create(encounter=orcs, survivors={"fight": fight.id, "who": prisoners})
    later.do("start")
    assert numbers_seen(later, later.get()["watch"]) == ["Mara"]
    assert len(later.get()["combatants"]) == (3 if prisoners else 2)


@pytest.mark.parametrize("file", ["encounter.yaml", "roster.csv"])
def test_a_download_comes_back_with_its_faces_totals_waiting_attack_and_seats(served, file):
    fight = served.create(encounter=TWENTYFOUR)
    phone = seat(fight, "Mara")
    fight.do("add", sheet={"name": "Wolf", "side": "foes", "count": 2}, hidden=True)
    fight.do("mask", who="Raider", side="pilgrims", weapons={"axe": "a staff"}, **{"as": "Monk"})
    fight.do("start", together=True)
    fight.do("hide", who="Wolf 4", hidden=False)
    fight.do("hide", who="Wolf 1")
    fight.do("declare", attacker="Raider", defender="Mara")
    before, seen = fight.get(), state(fight, phone)
    copy = uploaded(fight, file)
    after = copy.get()
    assert (after["choice"], after["turn"]) == (before["choice"], before["turn"])
    kept = ("identity", "name", "mask", "known_as", "initiative", "hidden")
    assert [[who[f] for f in kept] for who in after["combatants"]] == [
        [who[f] for f in kept] for who in before["combatants"]
    ]
    assert state(fight, after["watch"])["combatants"] == seen["combatants"]
    assert state(fight, phone)["choice"]["prompt"] == "Monk attacks Mara with a staff"
    assert [each["elsewhere"] for each in copy.get("/players")] == [False]
    dodge = {
        "revision": state(fight, phone)["revision"],
        "action": {"do": "defend", "defense": "dodge"},
    }
    assert served.gm.post(f"{phone}/actions", json=dodge).status_code == 200
    copy.do("roll", faces=[[1, 1]])
    assert copy.who("Mara")["state"]["stamina"] == 2
    undone = copy.do("undo")["fight"]
    assert (undone["waiting"], undone["undo"], copy.who("Mara")["state"]) == (None, None, {})


@pytest.mark.parametrize(
    ("defense", "typed"), [(None, [[1, 1]]), ("none", [[], []]), ("none", [[99, 1]])]
)
def test_a_waiting_attack_is_refused_with_dice_that_do_not_fit_it(served, defense, typed):
    attack = {"attacker": "Raider", "defender": "Mara", "defense": defense, "typed": typed}
    file = LISTED | {"turn": {"who": "Raider", "attack": attack}}
    refused = served.gm.post("/api/fights", json={"encounter": file}).json()
    assert refused["problems"][0]["path"][:3] == ["turn", "attack", "typed"]


def test_the_foes_of_a_download_roll_afresh_in_the_next_fight(served):
    old = served.create(encounter=TWENTYFOUR)
    old.do("start")
    old.do("edit", who="Mara", sheet={"name": "Marah", "side": "party"})
    file = served.gm.get(f"{old.path}/encounter.yaml").text.replace("Marah", "Mara")
    later = served.create(encounter=file, survivors={"fight": old.id}).get()["combatants"]
    assert [who["initiative"] for who in later] == [None] * 5
    assert later[0]["name"] == "Marah"


def test_a_downloaded_party_is_still_the_saved_one(served, fight):
    fight.do("save", name="The Downloaded")
    uploaded(fight, "encounter.yaml").do("harm", who="Mara", amount=2)
    later = served.create(encounter=FOES)
    later.do("bring", name="The Downloaded")
    assert later.who("Mara")["state"] == {"wounds": {"core": 2}}


def test_a_copied_row_is_somebody_else(served):
    twins = [{"name": name, "side": name, "table_id": "mine"} for name in "AB"]
    both = served.create(encounter={"system": "24-system", "combatants": twins}).get()["combatants"]
    assert both[0]["identity"] != both[1]["identity"]


@pytest.fixture
def prepared(served, fight, request):
    """A fight that was set up apart, and that the saved party has joined."""
    later = served.create(encounter=FOES | {"combatants": [{"name": "Troll", "side": "foes"}]})
    fight.do("save", name=request.node.name[-60:])
    later.do("bring", name=request.node.name[-60:])
    return later


def test_watchers_and_seats_go_with_a_saved_party_to_a_prepared_fight(served, fight, prepared):
    phone, watch = seat(fight, "Mara"), fight.get()["watch"]
    assert [each["link"] for each in prepared.get("/players")] == [phone]
    assert seat(prepared, "Mara") == phone
    assert "Troll" not in in_view(fight, watch)
    prepared.do("start")
    assert in_view(fight, watch) == in_view(fight, phone) == ["Mara", "Ives", "Troll"]
    served.gm.delete(fight.path)
    assert in_view(fight, watch) == in_view(fight, phone) == ["Mara", "Ives", "Troll"]


def test_deleting_a_later_fight_leaves_the_seats_of_an_earlier(served, fight, prepared):
    phone = seat(fight, "Mara")
    prepared.do("start")
    assert "Troll" in in_view(fight, phone)
    served.gm.delete(prepared.path)
    assert "Raider" in in_view(fight, phone)


@pytest.mark.parametrize("finished", [False, True])
def test_a_secret_step_in_an_old_fight_pulls_no_phone_back(served, fight, finished):
    links = seat(fight, "Mara"), fight.get()["watch"]
    if finished:
        fight.do("harm", who=["Raider", "Wolf 1", "Wolf 2"], amount=9)
    trolls = {
        "system": "24-system",
        "tactics": HABITS,
        "combatants": [{"name": "Troll", "side": "x"}],
    }
    served.create(encounter=trolls, survivors={"fight": fight.id}).do("start")
    fight.do("note", text="They missed the key")
    fight.do("title", title="Session 3")
    fight.do("undo")
    if finished:
        fight.do("heal", who="Raider", amount=1, place="stamina")
        fight.do("harm", who="Mara", amount=1)
    assert all("Troll" in in_view(fight, link) for link in links)
    fight.do("show")
    assert all("Raider" in in_view(fight, link) for link in links)
