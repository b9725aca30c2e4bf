"""Characters and monsters from other programs, through the commands."""

import json

from tests.bot.services.imports.dnd.samples import HOUND, beyond, modifier, monster, taken
from tests.support.imports import imported, upload
from tests.support.server import said
from tests.support.stored import roster


async def test_importing_again_updates_and_says_what_stays_and_goes(server):
    first = json.dumps(beyond(modifier("proficiency", "stealth")))
    words = await imported(server, server.ana, "character", first)
    for figures in ("AC 15 · HP 38", "STR 10 · DEX 16", "Saves: STR +3, DEX +6", "stealth +6", "ki 5"):
        assert figures in words
    await server.slash(
        server.ana, "character edit", features="tough cookie", skills="endurance +5, arcana +9"
    )
    later = json.dumps(beyond(modifier("proficiency", "stealth"), classes=[taken("Monk", 9)]))
    words = await imported(server, server.ana, "character", later)
    assert "kept: tough cookie and endurance" in words
    assert "arcana +9 → −1" in words
    row, build = (await roster(server))["Wren"]
    wren = build.sheet()
    assert (row.active, wren.level, wren.skill_bonuses()) == (True, 9, {"endurance": 5, "stealth": 7})
    assert {"tough cookie", "ki 9"} <= set(wren.features)
    assert "ki 5" not in wren.features
    assert "Nothing to import" in said(await upload(server, server.ana, "character", later))


async def test_importing_again_says_which_character_is_active(server):
    await imported(server, server.ana, "character", json.dumps(beyond()))
    await server.dnd_sheet(server.ana, "Mara")
    later = json.dumps(beyond(classes=[taken("Monk", 6)]))
    done = await server.click(server.ana, "Import", await upload(server, server.ana, "character", later))
    for answer in (done, await upload(server, server.ana, "character", later)):
        assert "Your active D&D character is Mara. /character use" in said(answer)


async def test_a_moderators_pasted_monster_is_an_npc_and_a_players_is_their_character(server):
    for actor, name in ((server.mod, "Bog"), (server.ana, "Fen")):
        form = await server.slash(actor, "character paste")
        preview = await actor.submit_modal(form, {"text": HOUND.replace("Bog", name)})
        assert preview.ephemeral
        await server.click(actor, "Import", preview)
    for text in ("A big dog", "a," * 2000, "A big\0dog"):
        form = await server.slash(server.ben, "character paste")
        assert "not a stat block" in said(await server.ben.submit_modal(form, {"text": text}))
    await imported(server, server.mod, "mod", "Name,STR,DEX,CON,INT,WIS,CHA\nOsk,9,9,9,9,9,9")
    stored = await roster(server)
    assert {name for name, (row, _) in stored.items() if row.active} == {"Fen Hound", "Osk"}
    await server.slash(server.mod, "duel start")
    assert "Bog Hound" in await server.suggestions(server.mod, "mod add", "npc", "bog")


async def test_a_bestiary_leaves_players_alone_and_minds_the_limit(server):
    await server.dnd_sheet(server.ana, "Hound 1")
    bestiary = [monster(f"Hound {number}") for number in range(30)]
    refused = await upload(server, server.ana, "character", json.dumps(bestiary[5:]))
    assert "You have 1 character, the file adds 25" in said(refused)
    assert "will have 30 characters" in await imported(server, server.mod, "mod", json.dumps(bestiary))
    assert "Hound 1" in said(await server.slash(server.ana, "character list"))
    assert "HP 10 → 68" in said(await upload(server, server.ana, "character", json.dumps(bestiary[1])))
    assert not any(row.active for row, _ in (await roster(server)).values() if row.owner_id == server.mod.id)
