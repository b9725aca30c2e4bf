import csv
import io

from tests.matches.scenes import face_off, undo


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
