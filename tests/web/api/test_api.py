import json
from random import Random

import pytest
from support import ROOT

import buckler
from buckler.games import find_game
from buckler.table.actions import actions_of
from web.serving import Remote

ACTIONS = actions_of(find_game("24-system"))
ROSTER = ROOT / "tests" / "cases" / "roster.csv"


def upload(served, name, content, **form):
    return served.gm.post("/api/uploads", files={"file": (name, content)}, data=form)


def events(response):
    return (json.loads(line[5:]) for line in response.iter_lines() if line.startswith("data:"))


def test_a_resent_action_applies_once_and_a_stale_one_is_told(served):
    fight = served.create(example="duel")
    harm = {"do": "harm", "who": "Troll", "amount": 5}
    assert [fight.send(0, harm).json()["repeat"] for _ in range(2)] == [False, True]
    stale = fight.send(0, harm | {"amount": 6})
    assert (stale.status_code, "changed elsewhere" in stale.json()["error"]) == (409, True)
    assert fight.who("Troll")["state"] == {"hp": 55}


def test_a_key_tells_a_resend_from_another_intent(served):
    fight = served.create(example="duel")
    body = {"revision": 0, "action": {"do": "harm", "who": "Troll", "amount": 5}}
    sent = [served.gm.post(f"{fight.path}/actions", json=body | {"key": key}) for key in "aab"]
    assert [answer.json().get("repeat") for answer in sent] == [False, True, None]
    assert (sent[2].status_code, fight.who("Troll")["state"]) == (409, {"hp": 55})


@pytest.mark.parametrize("name", ["encounter.yaml", "roster.csv"])
@pytest.mark.parametrize("party", [[], ["foes"], ["party", "foes"]])
def test_a_download_and_an_upload_show_the_players_no_more(served, name, party):
    fight = served.create(example="ambush")
    fight.do("hide", who="Wolf 2")
    fight.do("party", sides=party)
    again = upload(served, name, served.gm.get(f"{fight.path}/{name}").content).json()
    assert [who["name"] for who in again["combatants"] if who["hidden"]] == ["Wolf 2"]
    assert again["party"] == party


def test_how_an_upload_was_read_is_logged_for_the_game_master_alone(served):
    made = upload(served, "inn.csv", b"name,side,Remarks\nA,party,tall\nB,foes,\n").json()
    fight = Remote(served, made["id"])
    fight.do("start")
    assert "Remarks" in str(fight.get("/log")[-1]["entries"][0]["lines"])
    assert "Remarks" not in served.gm.get(made["watch"] + "/state").text


def test_an_example_beside_a_file_is_refused(served):
    old = served.create(example="ambush")
    both = upload(served, "next.csv", ROSTER.read_bytes(), survivors_of=old.id, example="cover")
    assert (both.status_code, "not both" in both.text) == (422, True)


def test_empty_fights_have_titles_of_their_own(served):
    assert len({served.create(system="echelon").get()["title"] for _ in range(3)}) == 3


def test_errors_give_the_path_of_each_fault(served):
    fight = served.create(example="duel")
    sheet = {"name": "Imp", "side": "foes", "tier": 9, "armor": ["2d12 1d10"]}
    answer = fight.send(0, {"do": "add", "sheet": sheet})
    assert answer.status_code == 422
    paths = [problem["path"] for problem in answer.json()["problems"]]
    assert paths == [["sheet", "tier"], ["sheet", "armor", 0]]
    assert "Did you mean 'attack'" in fight.send(0, {"do": "atack"}).json()["error"]
    assert "Content-Type" in served.gm.post("/api/fights", content="{}").json()["error"]
    assert served.gm.get("/api/fights/987654").status_code == 404


def test_no_value_in_any_field_of_any_action_gives_a_server_error(served):
    deep = json.loads("[" * 300 + "]" * 300)
    odd = [None, "", -1, 10**30, 1.5, True, "\ud800", "\x00", [], [[]], [None], {"\ud800": 1}, deep]
    odd += [{"name": "\ud800"}, {"name": deep}, {"hp": 0}, {"Mara": [0]}, "Mara", "legs", 1]
    usual = {"who": "Mara", "defender": "Raider", "amount": 1, "limb": "legs", "to": "free"}
    fight, random = served.create(example="ambush"), Random(1)
    revision = fight.do("start")["fight"]["revision"]
    for name, kind in ACTIONS.items():
        for field in kind.model_fields.keys() - {"do"}:
            for value in random.sample(odd, 7):
                action = {key: usual[key] for key in kind.model_fields if key in usual}
                body = {"revision": revision, "action": action | {"do": name, field: value}}
                answer = served.gm.post(
                    f"{fight.path}/actions",
                    content=json.dumps(body),
                    headers={"Content-Type": "application/json"},
                )
                assert answer.status_code in (200, 422), body
                if answer.status_code == 200:
                    revision = fight.do("undo")["fight"]["revision"]


# No attack can open the fight at the door.
@pytest.mark.parametrize("example", sorted(buckler.examples().keys() - {"door"}))
def test_both_downloads_upload_again_and_go_on_from_the_same_turn(served, example):
    fight = served.create(example=example, title='Zoë’s "last"/stand')
    fight.do("start")
    first = fight.do("delay")["fight"]["turn"]
    second = fight.get()["combatants"][1]["name"]
    if at := fight.who(first)["at"]:
        fight.do("place", who=second, at=at)
    fight.do("attack", attacker=first, defender=second)
    fight.do("add", sheet=fight.who(first)["sheet"] | {"name": "Deserter, the", "fled": True})

    def course(fight):
        """How it stands at each of the next turns."""
        now, seen = fight.get(), []
        for _ in range(3):
            everyone = [(c["name"], c["sheet"], c["state"], c["fled"]) for c in now["combatants"]]
            seen.append((now["round"], now["turn"], now["attacks_made"], everyone))
            now = fight.send(now["revision"], {"do": "next"}).json()["fight"]
        return seen

    again = []
    for name in ("encounter.yaml", "roster.csv"):
        file = served.gm.get(f"{fight.path}/{name}")
        assert "''Zo%C3%AB%E2%80%99s%20%22last%22-stand." in file.headers["content-disposition"]
        again.append(course(Remote(served, upload(served, name, file.content).json()["id"])))
    assert again == [course(fight)] * 2


def test_a_roster_as_excel_saves_it_is_read_and_a_bad_one_changes_nothing(served):
    saved = "My roster\r\n" + ROSTER.read_text().replace(",", "\t").replace('"bow\t', '"bow,')
    made = upload(served, "Inn yard.CSV", saved.encode("utf-16")).json()
    names = [who["name"] for who in made["combatants"]]
    assert (made["title"], names) == ("Inn yard", ["Mara", "Ives", "Raider 1", "Raider 2"])
    for content, where in ((b"", "line 1"), (b"name,side,melee\nA,a,1\nB,b,9\n", "line 3, melee")):
        assert f"bad.csv, {where}" in upload(served, "bad.csv", content).json()["error"]
    assert served.gm.get("/api/fights").json()[0]["id"] == made["id"]


def test_survivors_take_the_players_link_with_them(served):
    old = served.create(example="ambush")
    old.do("harm", who="Mara", amount=2)
    new = upload(served, "next.csv", ROSTER.read_bytes(), survivors_of=old.id).json()
    assert new["combatants"][0]["state"] == {"wounds": {"core": 2}}
    assert (len(new["combatants"]), new["watch"]) == (4, old.get()["watch"])


def test_the_four_questions_answer_as_the_library_does_for_the_present_state(served):
    fight = served.create(example="bridge")
    fight.do("harm", who="Knight", amount=12)
    fight.do("flee", who="Goblin 2")
    fight.do("rules", rules={"initiative": "rolled"})
    fight.do("start", faces={"Knight": [5, 5], "Ogre": [9, 9], "Goblin 1": [1, 1]})
    fight.do("next")
    now = buckler.loads(served.gm.get(f"{fight.path}/encounter.yaml").text)
    assert [who.state.hp for who in now.combatants] == [8, 12, 4, 4]
    assert now.current.name == "Knight"
    odds = fight.get("/odds", attacker="ogre", defender="Knight", unaware="yes")
    assert odds == buckler.odds(now, "Ogre", "Knight", unaware=True).as_json()
    stand = fight.get("/stand", defender="Knight", rounds=2)
    assert stand == buckler.stand(now, "Knight", 2).as_json()
    assert fight.get("/solve")["score"] == pytest.approx(buckler.solve(now).score)
    assert fight.get("/simulate", fights=500, seed=3)["wins"] == buckler.simulate(now, 500, 3).wins
    refused = served.gm.get(f"{fight.path}/stand", params={"defender": "Knihgt"})
    assert (refused.status_code, "Did you mean 'Knight'" in refused.text) == (422, True)


def test_the_report_has_its_own_policy(served):
    pair = [{"name": "<b>" + side, "side": side, "tier": 1} for side in "ab"]
    fight = served.create(encounter={"system": "echelon", "combatants": pair})
    report = served.gm.get(f"/fights/{fight.id}/report")
    assert (report.status_code, "&lt;b&gt;a" in report.text) == (200, True)
    assert "script" not in report.headers["content-security-policy"]
    assert "style-src 'unsafe-inline'" in report.headers["content-security-policy"]


def test_live_updates_reach_the_gm_always_and_the_players_only_with_news(served):
    fight = served.create(example="ambush")
    fight.do("start")
    with (
        served.gm.stream("GET", f"{fight.path}/events") as gms,
        served.client() as player,
        player.stream("GET", fight.get()["watch"] + "/events") as players,
    ):
        revisions, pages = events(gms), events(players)
        assert (next(revisions), "Raider" in next(pages)) == (1, True)
        fight.do("add", sheet={"name": "Lurker", "side": "foes"}, hidden=True)
        assert next(revisions) == 2
        fight.do("note", text="<i>Thunder</i>", public=True)
        page = next(pages)
        assert "&lt;i&gt;Thunder" in page
        assert "Lurker" not in page
        served.gm.delete(fight.path)
        assert list(pages) == [None]


def test_the_schema_describes_every_action(served):
    schemas = served.gm.get("/openapi.json").json()["components"]["schemas"]
    offered = schemas["Submission"]["properties"]["action"]["anyOf"]
    kinds = [schemas[entry["$ref"].rpartition("/")[2]] for entry in offered]
    assert [kind["properties"]["do"]["const"] for kind in kinds] == list(ACTIONS)
    assert all(kind["description"] for kind in kinds)


def test_setting_up_says_when_no_side_is_the_players(served):
    fight = served.create(example="barding")
    assert "nobody’s numbers" in served.gm.get(f"/fights/{fight.id}").text
    fight.do("party", sides="riders")
    assert "nobody’s numbers" not in served.gm.get(f"/fights/{fight.id}").text


@pytest.mark.parametrize("question", ["odds?attacker=Mara&", "advice?attacker=Mara&", "stand?"])
def test_a_question_about_one_who_has_fled_says_so(served, question):
    fight = served.create(example="ambush")
    fight.do("flee", who="Wolf 2")
    refused = served.gm.get(f"{fight.path}/{question}defender=Wolf 2")
    assert (refused.status_code, refused.json()["error"]) == (422, "Wolf 2 has fled.")


def test_real_dice_in_the_wrong_shape_or_with_no_roll_to_make_are_refused(served):
    fight = served.create(example="ambush")
    early = {"do": "add", "sheet": {"name": "Ives", "side": "party"}, "faces": [4, 6]}
    assert "only in mid-fight" in fight.send(0, early).json()["error"]
    fight.do("start")
    flat = {"do": "attack", "attacker": "Raider", "defender": "Mara", "faces": [9, 8]}
    assert "as in [[9, 8]]" in fight.send(1, flat).json()["error"]
