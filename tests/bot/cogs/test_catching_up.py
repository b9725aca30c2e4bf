from bot.demo.reading import text_of
from tests.bot.cogs.checks.sheets import call, party
from tests.support.scenes import HOUR, encounter
from tests.support.server import plain, said, shown


async def catch_up(server, actor):
    (message,) = shown(await server.click(actor, "Catch up", await server.slash(actor, "play")))
    assert message.flags.ephemeral
    return message


def sections(message):
    blocks = plain(message).split("\n")
    titles = ("What happened to you", "Played for you", "Who fell", "Waiting for you")
    starts = [index for index, line in enumerate(blocks) if line in titles]
    return {blocks[a]: "\n".join(blocks[a + 1 : b]) for a, b in zip(starts, [*starts[1:], None], strict=True)}


async def test_it_tells_what_happened_what_was_played_who_fell_and_who_waits(server):
    await encounter(server, turn_limit="1h")
    await server.freak_sheet(server.member("Cy"))
    await server.slash(server.mod, "mod damage", targets="Ana", amount="2")
    await server.env.advance_time(60)
    await server.slash(server.ana, "freakfest pass")
    await server.env.advance_time(60)
    await server.slash(server.mod, "mod give", character="Ana", item="9 coins")
    await server.slash(server.mod, "mod damage", targets="Cy", amount="40", reason="The roof fell")
    await server.click(server.mod, "Roll for the missing", await call(server, who="Ana", dc=1), dice=[10])
    await server.slash(server.ben, "freakfest attack", target="Ana", dice=[19])
    await server.env.advance_time(HOUR + 1)
    await server.slash(server.mod, "mod damage", targets="Ben", amount="20")
    await call(server, stat="int", who="Ana")

    message = await catch_up(server, server.ana)
    told = sections(message)
    assert "9 coins" in told["What happened to you"] and "Ben hits Ana" in told["What happened to you"]
    assert "takes 2" not in plain(message)
    assert "out of time" in told["Played for you"] and "Ana rolls" in told["Played for you"]
    assert "Cy died · The roof fell" in told["Who fell"] and "Ben was knocked out" in told["Who fell"]
    assert "Intelligence check" in told["Waiting for you"]
    assert all(f"discord.com/channels/{server.guild.id}/{server.channel.id}" in it for it in told.values())


async def test_it_has_all_that_the_player_may_see_and_no_more(server):
    await party(server)
    await server.freak_sheet(cy := server.member("Cy"))
    assert "missed nothing" in plain(await catch_up(server, server.ana))
    den = server.private_channel("den", server.ben, cy)
    await server.slash(server.mod, "mod damage", targets="Cy", amount="40", reason="A wolf", channel=den)
    await server.slash(server.mod, "mod damage", targets="Ana", amount="3", reason="A curse", channel=den)
    assert "Cy died · A wolf" in plain(await catch_up(server, server.ben))
    seen = text_of(await catch_up(server, server.ana))
    assert "takes 3" in seen and not any(word in seen for word in ("Cy", "wolf", "curse", str(den.id)))


async def test_a_long_absence_fits_one_screen_and_ends_with_the_latest(server):
    await encounter(server)
    await server.slash(server.mod, "mod heal", targets="Ana", amount="1")
    await server.slash(server.ana, "freakfest pass")
    await server.slash(server.ana, "match away")
    for _ in range(10):
        await server.slash(server.ben, "freakfest pass")
        await server.slash(server.mod, "mod give", character="Ana", item="1 coin", reason="Why " * 100)
    told = sections(await catch_up(server, server.ana))
    assert "more:" in told["What happened to you"] and "Ana" in told["Played for you"]


async def test_earlier_goes_back_to_the_absence_before(server):
    await party(server)
    await server.slash(server.mod, "event start", name="Carnival")
    await server.slash(server.mod, "mod damage", targets="Ana", amount="9", reason="Fire")
    for _ in range(2):
        await server.env.advance_time(60)
        await server.slash(server.ana, "check", stat="int")
    message = await catch_up(server, server.ana)
    assert "Fire" not in plain(message) and "event story" in plain(message)
    assert "Fire" in said(await server.ana.click(message, label="Earlier"))


async def test_a_fight_is_told_once_in_order_with_its_stand_in_and_nobody_waits_for_the_dead(server):
    await encounter(server)
    await server.env.advance_time(60)
    await server.slash(server.ana, "match away", stand_in=(cy := server.member("Cy")))
    await server.slash(cy, "freakfest pass")
    await call(server, who="Ana", dc=5)
    await server.slash(server.mod, "mod damage", targets="Ana", amount="60", reason="The pole falls")
    await server.slash(server.mod, "mod end")
    await server.env.advance_time(60)
    await server.slash(server.mod, "mod give", character="Ana", item="9 coins")
    message = await catch_up(server, server.ana)
    told = sections(message)
    happened = told["What happened to you"]
    assert happened.count("Dead") == happened.count("The pole falls") == 1 and "Initiative" not in happened
    assert happened.index("The pole falls") < happened.index("9 coins")
    assert f"played by <@{cy.id}>" in told["Played for you"] and "Waiting for you" not in told
    assert "Ana died · The pole falls" in told["Who fell"]
