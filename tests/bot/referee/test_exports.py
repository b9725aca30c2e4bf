import csv
import io
import re
from types import SimpleNamespace

import pytest

from bot.views.export import as_csv
from rules.entries import Entry, Sum, Term
from rules.freakfest.wounds import flat
from tests.support.scenes import face_off, undo


async def test_the_json_record_has_the_published_shape(server):
    await face_off(server)
    await server.click(server.ana, "Strike", dice=[5, 2])

    record = await server.export(server.ben)

    assert {key: record[key] for key in ("format", "game", "status", "winners", "waiting")} == {
        "format": 1,
        "game": "faceoff",
        "status": "open",
        "winners": [],
        "waiting": {"seat": "Ben", "key": "strike", "options": ["strike"]},
    }
    # 5 + 2 is a foul, and beats 2 + 4.
    assert [(seat["name"], seat["endurance"], seat["fouls"]) for seat in record["seats"]] == [
        ("Ana", 4, 1),
        ("Ben", 3, 0),
    ]


async def test_the_recap_of_a_finished_match_has_the_prose(server):
    await face_off(server)
    await server.slash(server.ana, "match answer", choice="strike", post="For the goat.", dice=[10, 10])
    await server.slash(server.ben, "match yield")

    recap = (await server.file(server.ben, "match export")).decode()

    assert "won by Ana" in recap and "> For the goat." in recap and "d20 10 + 2 STR" in recap


async def test_the_csv_has_every_roll_marks_void_ones_and_runs_no_formula(server):
    await server.dnd_sheet(server.ana, name="=1+1", constitution=18)
    await server.slash(server.ana, "faceoff challenge", npc="Trent", first="me")
    await server.click(server.ana, "Strike", dice=[10, 11, 12, 13])
    await undo(server)

    text = (await server.file(server.ana, "match export", format="CSV")).decode("utf-8-sig")

    rows = [(row["seat"], row["faces"], row["voided"]) for row in csv.DictReader(io.StringIO(text))]
    assert rows == [
        ("'=1+1", "10", "yes"),
        ("Trent Fischman", "11", "yes"),
        ("Trent Fischman", "12", "yes"),
        ("'=1+1", "13", "yes"),
    ]
    assert "json" in await server.refused(server.ana, "match export", format="pdf")


async def totals(server):
    text = (await server.file(server.ana, "match export", format="csv")).decode("utf-8-sig")
    return [(row["faces"], row["modifiers"], row["total"]) for row in csv.DictReader(io.StringIO(text))]


async def test_the_csv_has_the_total_after_a_surge_bonus(server):
    await server.dnd_sheet(server.ana)
    await server.slash(server.ana, "olympics start")
    await server.slash(server.ana, "match join")
    await server.slash(server.ana, "match begin", dice=[10, 16])
    await server.slash(server.ana, "olympics check", skill="bluff", dice=[9])
    await server.click(server.ana, "Spend the surge bonus")

    assert (await totals(server))[-2:] == [("9", "Bluff +0", "9"), ("", "rolled +9, surge +2", "11")]


async def test_the_csv_has_the_total_after_a_graceful_save(server):
    await server.dnd_sheet(server.ana, dexterity=16, features="dex saves")
    await server.slash(server.ana, "faceoff challenge", npc="Trent", first="me")
    await server.click(server.ana, "Strike", dice=[6, 6])
    await server.click(server.ana, "Graceful Save", dice=[10, 15])

    assert ("", "rolled +6, DEX +3", "9") in await totals(server)


@pytest.mark.parametrize("game", ["olympics", "faceoff"])
async def test_a_hidden_npcs_bonus_is_in_no_message_and_no_players_export(server, game):
    await server.dnd_sheet(server.ana)
    if game == "olympics":
        await server.slash(server.mod, "olympics start")
        await server.slash(server.ana, "match join")
        await server.slash(server.mod, "mod add", npc="Pip", name="Shade", hidden=True)
        await server.slash(server.mod, "match begin", dice=[20, 1, 1, 20])
    else:
        await server.slash(server.ana, "faceoff challenge", first="me", magic="allowed")
        await server.slash(server.mod, "mod add", npc="Trent", name="Shade", hidden=True)
    await server.slash(server.mod, "mod call", seat="Shade", ruling="bonus", amount=17, reason="Tailwind")

    assert "Shade gets a bonus" in server.last and not re.search(r"\b17\b", server.last)
    record = await server.export(server.ana)
    words = str([record["seats"], [step["entries"] for step in record["steps"]]])
    # The size of a surge bonus is no secret: it follows from a total that everyone saw.
    assert not re.search(r"\b17\b", words)


def test_the_csv_has_damage_that_was_halved_and_no_sum_that_is_not_a_roll():
    halved = Entry("Ben", "takes the hit", roll=flat(5).plus(Term(-2, "tied dodge")))
    vigor = Entry("Ben", "has Vigor", roll=Sum.of(0, (), Term(7, "base")))
    chapter = SimpleNamespace(number=1, at=0, voided=False, entries=[halved, vigor])

    assert [row["total"] for row in csv.DictReader(io.StringIO(as_csv(None, None, [chapter])))] == ["3"]


async def test_a_race_export_counts_each_success_that_the_message_leaves_to_the_board(server):
    await server.dnd_sheet(server.ana)
    await server.slash(server.mod, "olympics start")
    await server.slash(server.ana, "match join")
    await server.slash(server.mod, "match begin", dice=[10, 1])
    await server.slash(server.ana, "olympics check", skill="bluff", dice=[20])

    changes = [entry["change"] for entry in (await server.export(server.ana))["steps"][-1]["entries"]]

    assert ("Successes", 0, 1) in [(c["meter"], c["before"], c["after"]) for c in changes if c]
    assert "Successes" not in server.last
