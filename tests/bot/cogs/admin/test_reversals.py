"""A command that destroys something says what went, and its Undo button brings it back."""

from tests.support.scenes import encounter
from tests.support.server import said
from tests.support.stored import roster, stored


async def test_a_deleted_character_comes_back_with_its_history(server):
    await server.dnd_sheet(server.ana, "Old", strength=15)
    await server.dnd_sheet(server.ana, "Mara", strength=18)
    before = await roster(server)
    deleted = await server.slash(server.ana, "character delete", name="Mara")
    assert "STR 18" in said(deleted) and await stored(server, "Mara", "dnd") is None

    await server.restart()
    await server.click(server.ana, "Undo", deleted)

    assert await roster(server) == before
    assert "Created" in said(await server.slash(server.ana, "character history"))


async def test_it_does_not_come_back_over_a_namesake(server):
    await server.dnd_sheet(server.ana, "Mara", strength=18)
    deleted = await server.slash(server.ana, "character delete", name="Mara")
    await server.dnd_sheet(server.ana, "Mara", strength=8)
    assert "Another character is named Mara" in said(await server.click(server.ana, "Undo", deleted))
    assert (await stored(server, "Mara", "dnd")).strength == 8


async def wounded_then_rested(server):
    await server.freak_sheet(server.ana)
    await server.slash(server.mod, "mod sheet", character="Ana", change="damage", amount=12)
    return await server.slash(server.mod, "mod day", days=30)


async def test_thirty_days_typed_for_three_are_taken_back_once_and_by_a_moderator(server):
    day = await wounded_then_rested(server)
    assert "Only a moderator" in said(await server.click(server.ana, "Undo", day))

    await server.click(server.mod, "Undo", day)

    assert "undoes the passing of 30 story days" in server.last
    assert (await stored(server, "Ana")).health == 8
    assert "Story day 0" in said(await server.slash(server.ana, "character show"))
    assert "undone already" in said(await server.click(server.mod, "Undo", day))


async def test_nothing_is_taken_back_that_a_later_change_rests_on(server):
    day = await wounded_then_rested(server)
    await server.slash(server.mod, "mod give", character="Ana", item="Brick")
    assert "Ana has changed since" in said(await server.click(server.mod, "Undo", day))
    assert "Story day 30" in said(await server.slash(server.ana, "character show"))


async def test_what_is_kept_for_an_undo_goes_after_thirty_days(server):
    day = await wounded_then_rested(server)
    await server.env.advance_time(31 * 86_400)
    assert "over 30 days old" in said(await server.click(server.mod, "Undo", day))


async def test_an_ended_whiff_fight_gets_its_effects_back(server):
    await server.slash(server.ana, "whiff", dice=[7])
    before = said(await server.slash(server.ana, "whiff", status=True))
    await server.click(server.ana, "End fight")
    assert "Over: " in server.last
    await server.click(server.ana, "Undo")
    assert said(await server.slash(server.ana, "whiff", status=True)) == before


async def test_a_deleted_catalog_entry_and_a_deleted_event_come_back(server):
    await server.slash(server.mod, "mod weapon", name="Chair", kind="melee", damage="7")
    await server.slash(
        server.mod,
        "olympics event",
        name="Sack Race",
        required="athletics x2, endurance",
        suggested="stealth, insight",
    )
    for command, name in (("mod catalog", "Chair"), ("olympics event", "Sack Race")):
        before = said(await server.slash(server.mod, command, name=name))
        await server.click(
            server.mod, "Undo", await server.slash(server.mod, command, name=name, delete=True)
        )
        assert said(await server.slash(server.mod, command, name=name)) == before


async def test_house_rules_that_were_dropped_come_back_and_later_settings_stay(server):
    await server.slash(server.mod, "setup", house_rules="best_of: 3")
    dropped = await server.slash(server.mod, "setup", house_rules="none")
    assert "It was: best_of: 3" in said(dropped)
    await server.slash(server.mod, "setup", approval=True)
    await server.click(server.mod, "Undo", dropped)
    settings = said(await server.slash(server.mod, "setup"))
    assert "best_of: 3" in settings and "Sheet approval: on" in settings


async def test_dropped_gear_and_cleared_skills_come_back(server):
    await server.freak_sheet(server.ana)
    await server.slash(server.mod, "mod give", character="Ana", item="Brick")
    await server.slash(server.ana, "freakfest drop", item="Brick")
    await server.click(server.ana, "Undo")
    assert [str(gear) for gear in (await stored(server, "Ana")).inventory] == ["Brick"]

    await server.dnd_sheet(server.ben, skills="stealth +3")
    await server.click(server.ben, "Undo", await server.slash(server.ben, "character edit", skills="none"))
    assert (await stored(server, "Ben", "dnd")).skills == {"stealth": 3}


async def test_a_match_that_was_ended_by_a_slip_reopens(server):
    await encounter(server)
    await server.click(server.mod, "Undo", await server.slash(server.mod, "mod end"))
    assert await server.waiting() == ("Ana", "action")


async def test_a_new_portrait_holds_up_no_undo_and_is_kept(server):
    day = await wounded_then_rested(server)
    await server.slash(server.ana, "character edit", portrait="https://example.org/ana.png")
    await server.click(server.mod, "Undo", day)
    sheet = await stored(server, "Ana")
    assert (sheet.health, sheet.portrait) == (8, "https://example.org/ana.png")


async def test_nothing_comes_back_that_names_what_has_been_deleted_since(server):
    await server.freak_sheet(server.ana)
    await server.slash(server.mod, "mod catalog", kind="item", name="Salve", figures="heals=4")
    await server.slash(server.mod, "mod give", character="Ana", item="Salve")
    await server.slash(server.mod, "mod sheet", character="Ana", change="take", what="Salve")
    deleted = await server.slash(server.mod, "mod catalog", kind="item", name="Salve", delete=True)
    assert "Restore it first" in said(await server.click(server.mod, "Undo"))

    await server.click(server.mod, "Undo", deleted)
    await server.click(server.mod, "Undo")
    assert [gear.name for gear in (await stored(server, "Ana")).inventory] == ["Salve"]


async def test_an_undo_does_not_get_round_approval(server):
    await server.dnd_sheet(server.ana, strength=18)
    edited = await server.slash(server.ana, "character edit", strength=8)
    await server.slash(server.mod, "setup", approval=True)
    assert "approval" in said(await server.click(server.ana, "Undo", edited))
