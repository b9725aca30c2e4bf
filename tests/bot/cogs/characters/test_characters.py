import discord
import pytest

from bot.demo.reading import parts
from tests.bot.cogs.freakfest.season import fight, give, health, rule
from tests.support.server import said, shown
from tests.support.stored import audit, stored

PORTRAIT = "https://example.org/ana.png?size=2"


async def test_a_sheet_is_made_edited_shown_and_remembered(server):
    ana = server.ana
    await server.dnd_sheet(ana, strength=16, skills="athletics +10, bluff −1", features="Con Saves")
    await server.slash(ana, "character edit", strength=7, size="SMALL", features="none", new_name="*Anna*")
    result = await server.slash(ana, "character show")
    assert result.ephemeral
    for words in ("*Anna*", "STR 7 (−2)", "Small", "athletics +10 📌, bluff −1 📌"):
        assert words in said(result)
    assert "con saves" not in said(result)
    history = said(await server.slash(ana, "character history"))
    assert history.index("strength 16 → 7") < history.index("Created")


async def test_features_that_no_game_reads_are_pointed_out(server):
    answer = said(await server.dnd_sheet(server.ana, features="con saves, extra attack, extra atack"))
    assert "No game reads “extra atack”." in answer


@pytest.mark.parametrize(
    ("typed", "skills", "news"),
    [
        ("stealth +3", {"athletics": 10, "bluff": 4, "stealth": 3}, "stealth +0 → +3; fixed: stealth"),
        ("Bluff -1", {"athletics": 10, "bluff": -1}, "bluff +4 → −1"),
        ("−Bluff", {"athletics": 10}, "bluff +4 → +0"),
        ("none", {}, "athletics +10 → +0; bluff +4 → +0"),
        ("none, heal 2", {"heal": 2}, "heal +0 → +2"),
        (",", {"athletics": 10, "bluff": 4}, "already reads so"),
        ("heal 2, -stealth", {"athletics": 10, "bluff": 4}, "no skill “stealth” to remove"),
        ("-", {"athletics": 10, "bluff": 4}, "put a minus before its name"),
    ],
)
async def test_an_edit_of_skills_touches_only_those_named(server, typed, skills, news):
    await server.dnd_sheet(server.ana, skills="athletics +10, bluff +4", features="evasion")
    assert news in said(await server.slash(server.ana, "character edit", skills=typed))
    sheet = await stored(server, "Ana", "dnd")
    assert (sheet.skills, sheet.features) == (skills, ("evasion",))


@pytest.mark.parametrize(
    ("typed", "features"),
    [
        ("dex saves", "rage 3, con saves, slots 4/2, dex saves"),
        ("Rage 4", "con saves, slots 4/2, rage 4"),
        ("spell slots 4/3", "rage 3, con saves, spell slots 4/3"),
        ("rage of the sea", "rage 3, con saves, slots 4/2, rage of the sea"),
        ("rage 3", "rage 3, con saves, slots 4/2"),
        ("-rage, - con saves", "slots 4/2"),
        ("-dex saves, evasion", "rage 3, con saves, slots 4/2"),
        ("none, evasion", "evasion"),
    ],
)
async def test_an_edit_of_features_touches_only_those_named(server, typed, features):
    await server.dnd_sheet(server.ana, features="rage 3, con saves, slots 4/2")
    await server.slash(server.ana, "character edit", features=typed)
    assert ", ".join((await stored(server, "Ana", "dnd")).features) == features


async def test_edits_of_skills_add_up_while_they_wait_for_approval(server):
    await server.dnd_sheet(server.ana, skills="bluff +4")
    await server.slash(server.mod, "setup", approval=True)
    for typed in ("stealth +3", "heal +1"):
        await server.slash(server.ana, "character edit", skills=typed)
    await server.slash(server.mod, "mod approve", character="Ana")
    assert (await stored(server, "Ana", "dnd")).skills == {"bluff": 4, "stealth": 3, "heal": 1}


async def test_skills_that_no_game_knows_are_pointed_out(server):
    assert "Did you mean perception?" in said(await server.dnd_sheet(server.ana, skills="preception +4"))
    skills = "athl +1, sailing +2, martial +5, Sleight-of-Hand +1"
    answer = said(await server.dnd_sheet(server.ana, skills=skills))
    assert "athletics +1" in answer
    assert "“sailing”. It counts only where" in answer
    assert answer.count("No game knows") == 1


async def test_one_name_can_have_a_sheet_of_each_kind(server):
    ana = server.ana
    await server.dnd_sheet(ana)
    await server.freak_sheet(ana)
    assert len(shown(await server.slash(ana, "character show", name="ana"))) == 2
    assert "kind" in await server.refused(ana, "character edit", name="Ana", strength=5)
    await server.slash(ana, "character edit", name="Ana", strength=5, kind="freak-fest")
    await server.slash(ana, "character edit", name="Ana", strength=18, wisdom=12)
    assert ((await stored(server, "Ana")).strength, (await stored(server, "Ana", "dnd")).strength) == (5, 18)
    assert "has no wisdom" in await server.refused(ana, "character edit", kind="freakfest", wisdom=3)
    await server.slash(ana, "character delete", name="Ana", kind="d&d")
    assert await stored(server, "Ana", "dnd") is None and await stored(server, "Ana")


async def test_the_active_character_is_the_one_that_joins(server):
    for name in ("Vex", "Moth", "Zed"):
        await server.freak_sheet(server.ana, name)
    await server.slash(server.ana, "character delete", name="zed")
    assert "⭐ Moth" in said(await server.slash(server.ana, "character list"))
    await server.slash(server.ana, "character use", name="vex")
    await server.slash(server.mod, "freakfest start")
    await server.slash(server.ana, "match join")
    assert list(await server.seats()) == ["Vex"]


async def test_a_freak_fest_name_is_unique_on_its_server(server):
    await server.freak_sheet(server.ana, "Moth Man")
    assert "Another player" in said(await server.freak_sheet(server.ben, "moth-man"))
    await server.freak_sheet(server.ben)
    assert "Another player" in await server.refused(server.ben, "character edit", new_name="MOTHMAN")
    await server.dnd_sheet(server.ben, "Moth Man")
    assert await stored(server, "Moth Man", "dnd")


async def test_a_portrait_is_an_https_address(server):
    result = await server.freak_sheet(server.ana, portrait=PORTRAIT)
    assert parts(shown(result)[0], discord.MediaGalleryComponent)[0].items[0].media.url == PORTRAIT
    for address in ("http://example.org/a.png", "https://", "https://example.org/a b", "attachment://a.png"):
        assert "https://" in await server.refused(server.ana, "character edit", portrait=address)
    await server.slash(server.ana, "character edit", portrait="None")
    assert (await stored(server, "Ana")).portrait == ""


async def test_editing_base_health_never_heals(server):
    await server.freak_sheet(server.ana)
    await rule(server, "Ana", "damage", amount=5)
    for base, expected in [(30, 15), (10, 10), (20, 10)]:
        await server.slash(server.ana, "character edit", health=base)
        assert await health(server, "Ana") == expected


async def test_base_health_above_30_takes_a_moderator_or_a_class(server):
    assert "from 1 to 30" in said(await server.freak_sheet(server.ana, health=31))
    await server.freak_sheet(server.ana)
    assert "from 1 to 30" in await server.refused(server.ana, "character edit", health=31)
    await server.slash(server.mod, "mod catalog", kind="class", name="Ogre", figures="health=40")
    await server.freak_sheet(server.ben, health=40, **{"class": "ogre"})
    assert "from 1 to 30" in await server.refused(server.ben, "character edit", **{"class": "none"})
    await server.freak_sheet(server.mod, health=99)
    assert [await health(server, name) for name in ("Ben", "Mod")] == [40, 99]


async def test_the_dead_stay_dead_until_a_moderator_says_otherwise(server):
    ana = server.ana
    await server.freak_sheet(ana)
    await rule(server, "Ana", "damage", amount=30)
    assert "dead" in await server.refused(ana, "character delete", name="Ana")
    assert "dead" in await server.refused(ana, "character edit", new_name="Old Ana")
    assert "already have" in said(await server.freak_sheet(ana))
    assert "dead" in await server.refused(server.mod, "mod sheet", character="Ana", change="heal", amount=5)
    await server.slash(server.mod, "mod day", days=30)
    assert await health(server, "Ana") == -10
    await rule(server, "Ana", "revive", amount=6)
    assert await health(server, "Ana") == 6


async def test_deleting_a_sheet_with_belongings_is_confirmed(server):
    await server.freak_sheet(server.ana)
    await give(server, "Ana", "Brick")
    assert "whole name" in await server.refused(server.ana, "character delete", name="An")
    question = await server.slash(server.ana, "character delete", name="Ana")
    assert await stored(server, "Ana")
    await server.click(server.ana, "Delete", question)
    assert await stored(server, "Ana") is None


@pytest.mark.parametrize("command", ["history", "delete"])
async def test_only_moderators_reach_another_players_sheet(server, command):
    await server.dnd_sheet(server.ana)
    options = {"name": "Ana", "player": server.ana}
    assert "Only a moderator" in await server.refused(server.ben, f"character {command}", **options)
    assert "Ana" in said(await server.slash(server.mod, f"character {command}", **options))
    assert await audit(server) == [("deletes the character Ana", "", False)] * (command == "delete")


async def test_a_character_in_an_encounter_is_shown_live_and_cannot_be_rewritten(server):
    await server.freak_sheet(server.ana)
    await server.freak_sheet(server.ben)
    await fight(server, server.ana, server.ben)
    await rule(server, "Ana", "damage", amount=12)
    assert "8/20 Weakened" in said(await server.slash(server.ana, "character show"))
    assert "8/20 Weakened" in said(await server.slash(server.mod, "character list", everyone=True))
    assert "in an encounter" in await server.refused(server.ana, "character edit", strength=9)
    assert "in an encounter" in await server.refused(server.ana, "character delete", name="Ana")


async def test_a_long_history_has_pages(server):
    await server.dnd_sheet(server.ana)
    for hp in range(11, 32):
        await server.slash(server.ana, "character edit", hp=hp)
    first = await server.slash(server.ana, "character history")
    assert "HP 30 → 31" in said(first) and "Created" not in said(first)
    assert "Created" in said(await server.click(server.ana, "Next", first))


async def test_a_superscript_is_no_number(server):
    assert "unclear" in said(await server.dnd_sheet(server.ana, features="rage ²"))


async def test_a_moderator_makes_an_npc_and_keeps_their_active_character(server):
    await server.dnd_sheet(server.mod, "Hero")
    await server.dnd_sheet(server.mod, "Ogre", npc=True)
    assert "Hero" in said(await server.slash(server.mod, "character show"))
    assert await server.suggestions(server.mod, "faceoff challenge", "npc", "Ogre") == ["Ogre"]
    assert "Only a moderator" in said(await server.dnd_sheet(server.ana, "Troll", npc=True))


@pytest.mark.parametrize("name", ["All", "anyone", "HERE"])
async def test_a_character_is_not_named_as_a_group_is(server, name):
    assert "means several characters" in said(await server.freak_sheet(server.ana, name))
    await server.freak_sheet(server.ana)
    assert "means several characters" in await server.refused(server.ana, "character edit", new_name=name)
