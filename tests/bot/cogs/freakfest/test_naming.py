"""Which character or thing a typed name is taken for."""

from tests.bot.cogs.freakfest.season import fight, gear, give, rule
from tests.support.server import said
from tests.support.stored import stored


async def test_a_freak_fest_sheet_is_shown_by_its_name_alone(server):
    await server.freak_sheet(server.ana)
    await server.dnd_sheet(server.ana, "Mara")
    await server.freak_sheet(server.ben, "Anabel")
    assert await server.suggestions(server.ben, "character show", "name") == ["Anabel", "Ana"]
    for typed, name in ("ana", "Ana"), ("An", "Anabel"):
        assert said(await server.slash(server.ben, "character show", name=typed)).startswith(f"{name}\n")
    assert "the option player" in await server.refused(server.ben, "character show", name="Mara")

    await server.slash(server.mod, "setup", approval=True)
    await server.freak_sheet(server.ana, "Newcomer")
    assert "no character" in await server.refused(server.ben, "character show", name="Newcomer")


async def test_a_moderator_is_told_how_a_gift_was_read(server):
    await server.freak_sheet(server.ana)
    result = await server.slash(server.mod, "mod give", character="Ana", item="Gun")
    assert "“Gun” was read as BB Gun" in said(result)
    assert "Did you mean BB Gun?" in await server.refused(
        server.mod, "mod give", character="Ana", item="Rope, Gun"
    )
    result = await server.slash(server.mod, "mod give", character="Ana", item='Brick, "Gun"')
    assert "ordinary and with no effect: Gun." in said(result)
    assert await gear(server, "Ana") == ["BB Gun", "Brick", "Gun"]


async def test_one_gift_names_25_characters_with_the_longest_names(server):
    names = [letter * 32 for letter in "ABCDEFGHIJKLMNOPQRSTUVWXY"]
    for name in names:
        await server.freak_sheet(server.ana, name)
    await give(server, ", ".join(names), "Brick")
    assert await gear(server, names[-1]) == ["Brick"]


async def test_a_whole_balance_is_paid_to_someone_else(server):
    await server.freak_sheet(server.ana)
    await server.freak_sheet(server.ben)
    for command in "freakfest pay", "freakfest hand":
        assert await server.suggestions(server.ana, command, "target") == ["Ben"]
    await rule(server, "Ana", "set coins", amount=1_000_000)
    await server.slash(server.ana, "freakfest pay", target="Ben", amount=1_000_000)
    assert (await stored(server, "Ben")).coins == 1_000_000
    assert "Delete Ben?" in said(await server.slash(server.ben, "character delete", name="Ben"))


async def test_someone_who_is_out_of_a_fight_is_not_told_to_wait_for_a_turn(server):
    cy = server.member("Cy")
    for player in server.ana, server.ben, cy:
        await server.freak_sheet(player)
    await give(server, "Ben", "Bandage")
    await fight(server, server.ana, server.ben, cy)
    await server.slash(server.mod, "mod damage", targets="Ben", amount="20")
    for options in {}, {"character": "Ben"}:
        refusal = await server.refused(server.ben, "freakfest hand", item="Bandage", target="Ana", **options)
        assert "Ben is out of the fight" in refusal
