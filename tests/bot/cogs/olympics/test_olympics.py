import re

from tests.rules.olympics.sample_race import OPENING_DICE, RESULT, SKILLS, SURGES, TURNS
from tests.support.server import plain, said


async def race(server, **options):
    """Ana and then Ben, with no modifiers and no surge bonus."""
    await server.slash(server.ana, "olympics start", **options)
    for actor in (server.ana, server.ben):
        await server.dnd_sheet(actor, skills="juggling +5")
        await server.slash(actor, "match join")
    await server.slash(server.ana, "match begin", dice=[20, 10, 1, 1])


async def event(server, **options):
    return said(await server.slash(server.mod, "olympics event", **options))


async def play(server, actor, turn):
    """The line with the roll, and the one that scores it."""
    if turn.kind == "assist":
        command, options = "assist", {}
    elif turn.kind == "distract":
        command, options = "distract", {"target": turn.target}
    else:
        command, options = "check", {"required": turn.kind == "required"}
    await server.slash(actor, f"olympics {command}", skill=turn.skill, dice=[turn.die], **options)
    rolled = re.search(f".*\n-# .*: d20 {turn.die}\\b.*", server.last)[0]
    if "Keep it" not in server.buttons:
        return rolled, rolled
    await server.click(actor, "Spend the surge bonus" if turn.spends_surge else "Keep it")
    return rolled, re.match(".*(\n-#.*)?", server.last)[0]


async def test_the_articles_race_check_for_check(server):
    athletes = {name: server.member(name) for name in SKILLS}
    await server.slash(server.mod, "olympics start")
    for name, actor in athletes.items():
        await server.dnd_sheet(actor, skills=SKILLS[name])
        await server.slash(actor, "match join")
    await server.slash(server.mod, "match begin", dice=OPENING_DICE)
    for surge in SURGES:
        bonus = f"{surge.athlete} " + (f"\\+{surge.bonus}" if surge.bonus else "none") + ".*\\n"
        assert re.search(f"{bonus}.*{surge.skill} = {surge.total}", server.last)

    points = dict.fromkeys(SKILLS, 0)
    for turn in TURNS:
        assert f"Round {turn.round}" in server.last
        rolled, line = await play(server, athletes[turn.athlete], turn)
        assert turn.athlete in rolled
        assert turn.athlete in line
        assert re.search(f"[=0] {turn.total}( ·|$)", line if turn.spends_surge else rolled)
        before, points[turn.athlete] = points[turn.athlete], points[turn.athlete] + turn.points
        assert f"· {before} → {before + turn.points}" in line or not turn.points, turn

    export = await server.export()
    assert (export["status"], export["winners"]) == ("finished", ["Dank"])
    assert [(seat["name"], seat["points"]) for seat in export["seats"]] == [row[:2] for row in RESULT]
    assert "Merric takes the silver" in server.last


async def test_whoever_starts_a_race_runs_its_lobby_and_has_no_seat(server):
    assert "NPC “nobody”" in await server.refused(server.ana, "olympics start", npcs="pip, nobody")
    assert "12 athletes at most" in await server.refused(server.ana, "olympics start", npcs="pip," * 13)
    await server.slash(server.ana, "olympics start", event="swim", npcs="pip, vesna,")
    await server.slash(server.ana, "mod add", npc="Gorrum")
    assert list(await server.seats()) == ["Pip Thistledown", "Vesna the Sly", "Gorrum Ironcalf"]
    assert "whoever started" in await server.refused(server.ben, "match begin")
    await server.slash(server.ana, "match begin")
    assert (await server.export())["status"] == "finished"


async def test_a_check_is_optional_unless_declared_and_takes_either_editions_name(server):
    await race(server)
    assert "not your turn" in await server.refused(server.ben, "olympics check", skill="athletics")
    assert "not one of this event's required" in await server.refused(
        server.ana, "olympics check", skill="bluff", required=True
    )
    await server.slash(server.ana, "olympics check", skill="deception", dice=[16], post="Look, a dragon!")
    story = plain(server.latest(2)[0])
    assert "> Look, a dragon!" in story
    assert "Ana scores 2 on Bluff · 0 → 2\n-# optional, Moderate" in story
    await server.slash(server.ben, "olympics distract", skill="intimidation", target="ana", dice=[11])
    assert "Ben distracts Ana: −3 on their next check" in server.last


async def test_only_legal_choices_are_suggested(server):
    await race(server)
    assert await server.suggestions(server.ana, "olympics check", "skill", "a") == [
        "Athletics",
        "Acrobatics",
        "Endurance",
        "Intimidate",
    ]
    assert "Stealth" in await server.suggestions(server.ana, "olympics assist", "skill")
    assert await server.suggestions(server.ana, "olympics distract", "target") == ["Ben"]


async def test_a_moderator_approves_a_skill_and_grants_a_bonus(server):
    await race(server)
    assert "Only a moderator" in await server.refused(server.ana, "olympics bonus", seat="Ana", amount=5)
    assert "Only a moderator" in await server.refused(server.ana, "olympics approve", seat="Ana", skill="x")
    await server.slash(server.mod, "olympics approve", seat="ana", skill="juggling")
    await server.slash(server.mod, "olympics bonus", seat="ana", amount=2, reason="A fine post")
    await server.slash(server.ana, "olympics check", skill="juggling", dice=[9])
    assert "0 → 2\n-# optional, Moderate: d20 9 + 5 Juggling + 2 ruling = 16" in server.last


async def test_a_saved_event_outlives_a_restart_and_a_race_outlives_its_deletion(server):
    await event(server, name="Log roll", required="acrobatics x2", suggested="nature", dcs="5/10/15")
    await server.restart()
    assert await server.suggestions(server.ben, "olympics start", "event", "log") == ["Log roll"]
    assert "Log roll\n-# DCs 5/10/15 · 4 successes" in said(await server.slash(server.ben, "olympics event"))
    assert "Required: Acrobatics ×2" in said(await server.slash(server.ben, "olympics event", name="log"))
    await race(server, event="LOG-ROLL")
    assert "Log roll is deleted" in await event(server, name="log roll", delete=True)
    assert "Log roll" not in await event(server)
    await server.slash(server.ana, "olympics check", skill="acrobatics", required=True, dice=[20])
    assert (await server.seats())["Ana"]["points"] == 4


async def test_changing_an_event_keeps_the_parts_not_given_and_is_logged(server):
    log = server.private_channel("log")
    await server.slash(server.mod, "setup", log_channel=log)
    assert "Required: Athletics ×2, Nature" in await event(server, name="swim", dcs="8/12/19")
    assert "saves the Olympic event Swim: DCs 8/12/19" in plain(server.public(log)[-1])
    assert "DCs 8/12/19 · 8 successes" in await event(server, name="swim", required="nature x3, heal")
    assert "DCs 10/15/20" in await event(server, name="cliff climb", edition="5e")
    await event(server, name="swim", delete=True)
    assert "DCs 11/16/21 · 6 successes" in await event(server, name="swim")


async def test_bad_events_are_refused(server):
    await event(server, name="Haul", required="endurance", suggested="none")
    for actor, options, reason in [
        (server.ana, {"name": "Dash", "required": "athletics"}, "Only a moderator"),
        (server.ana, {"name": "Haul", "delete": True}, "Only a moderator"),
        (server.mod, {"required": "athletics"}, "name too"),
        (server.mod, {"name": "Dash", "dcs": "1/2/3"}, "Name the required checks"),
        (server.mod, {"name": "Dash", "required": "athletics x3"}, "Nobody could finish"),
        (server.mod, {"name": "Haul", "successes": 6}, "need 3 required checks"),
        (server.mod, {"name": "Haul", "dcs": "1/2/3", "delete": True}, "not both"),
        (server.mod, {"name": "Ha", "delete": True}, "whole name"),
        (server.mod, {"name": "Swim", "delete": True}, "comes with the bot"),
        (server.mod, {"name": "Dash"}, "no event “Dash”"),
    ]:
        assert reason in await server.refused(actor, "olympics event", **options)


async def test_a_moderators_sheet_races_as_an_npc(server):
    await server.dnd_sheet(server.mod, "Ogre, the Big")
    assert await server.suggestions(server.mod, "olympics start", "npcs", "Pip, ogr") == [
        "Pip, Ogre, the Big"
    ]
    assert await server.suggestions(server.ana, "olympics start", "npcs", "ogr") == []
    await server.slash(server.mod, "olympics start", npcs="Pip, Ogre, the Big")
    assert list(await server.seats()) == ["Pip Thistledown", "Ogre, the Big"]
