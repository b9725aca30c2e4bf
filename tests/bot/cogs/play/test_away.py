"""Being away from every match until a set time, and the daily direct message."""

from datetime import UTC, datetime

import pytest

from bot.services.admin.forget import forget_user
from bot.services.play.absence import DAY, read_until
from rules.refusal import Refusal
from tests.bot.cogs.play.panels import labels, press, twice
from tests.support.scenes import encounter
from tests.support.server import plain, said

NOON = datetime(2030, 1, 1, 12, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(("typed", "days"), [("14d", 14), ("2 weeks", 14), (" 2030-01-15", 14), ("12h", 0.5)])
def test_an_absence_is_a_span_or_a_date(typed, days):
    assert read_until(typed, NOON) == NOON + days * DAY


@pytest.mark.parametrize("typed", ["14", "soon", "1/2/2030", "2029-12-31", "2030-02-30", "0d", "400d", "off"])
def test_any_other_absence_is_refused(typed):
    with pytest.raises(Refusal):
        read_until(typed, NOON)


async def is_away(server, channel=None):
    return "Away." in said(await server.slash(server.ana, "match status", channel=channel))


def letters(player):
    return player.user.dm_channel.history()


async def test_an_absence_covers_every_match_and_ends_by_itself_through_a_restart(server):
    ana, ben, mod = server.ana, server.ben, server.mod
    rings = [server.guild.create_text_channel(name) for name in ("ring", "pit", "hall")]
    await encounter(server)
    for ring in rings[:2]:
        await server.slash(ana, "duel start", channel=ring)
        for player in (ana, ben):
            await server.slash(player, "match join", channel=ring)

    assert "leave out seat" in await server.refused(mod, "match away", until="2d", seat="Ana")
    gone = await server.slash(ana, "match away", until="2d", stand_in=ben, channel=rings[2])
    assert gone.ephemeral and "handed over 3 seats" in said(gone) and "The bot plays there" in said(gone)
    assert "played by Ben" in server.last and "played by the bot" in plain(server.latest(1, rings[0])[0])
    await server.restart(after=DAY)
    assert await is_away(server) and "You are away until" in said(await press(server, ana))
    await server.env.advance_time(DAY + 1)
    assert not any([await is_away(server, it) for it in (None, *rings[:2])]) and "Ana is back" in server.last

    assert "absence has changed" in await twice(server, ana, "1 week", await press(server, ana, "Away"))
    assert await is_away(server, rings[1])
    assert "taken back 3 seats" in said(await server.slash(ana, "match back", channel=rings[2]))
    await server.fill(ana, await press(server, ana, "Away", "Until a date"), until="10d")
    assert "Away" in labels(await press(server, ana, "I’m back")) and not await is_away(server)


@pytest.mark.parametrize("absent", [1, 2])
async def test_the_bot_plays_a_tournament_match_that_opens_during_an_absence(server, absent):
    players = (server.ana, server.ben)
    await server.slash(server.mod, "tournament start", name="Cup", game="faceoff")
    for player in players:
        await server.slash(player, "tournament join")
    for player in players[:absent]:
        await server.slash(player, "match away", until="3d")
    await server.slash(server.mod, "tournament begin")
    if absent == 1:
        assert "Waiting for you: 1" in said(await press(server, server.ben))
        assert "Nothing is waiting" in said(await press(server, server.ana))
    else:
        assert any("wins Cup" in plain(message) for message in server.public())


async def test_the_bot_plays_a_seat_that_is_taken_during_an_absence_and_a_challenge_says_so(server):
    ana, ben, mod = server.ana, server.ben, server.mod
    for player in (ana, ben):
        await server.freak_sheet(player)
    await press(server, ana, "Away", "1 week")
    await server.slash(mod, "freakfest start")
    await server.slash(mod, "mod add", player=ana)
    await server.slash(ben, "match join", side="Rivals")
    await server.slash(mod, "match begin", dice=[19, 2])
    assert (await server.waiting())[0] == "Ben" and await is_away(server)

    ring = server.guild.create_text_channel("ring")
    await server.slash(ben, "faceoff challenge", opponent=ana, channel=ring)
    assert "Ana is away, and is due back within 7 days" in "".join(map(plain, server.public(ring)))
    await server.click(ana, "Accept", server.public(ring)[-1])
    assert not await is_away(server, ring)
    await press(server, ana, "I’m back")
    assert not await is_away(server)


async def test_the_daily_message_comes_only_when_asked_for_and_something_waits(server):
    ana = server.ana
    assert "on already" in await twice(server, ana, "Daily DM: off", await press(server, ana))
    await server.env.advance_time(DAY + 1)
    assert not letters(ana)
    await encounter(server)
    await server.restart()
    await server.env.advance_time(DAY)
    (letter,) = letters(ana)
    assert letter.content.startswith("**Waiting for you: 1** · Tavern") and "your move" in letter.content
    assert not letters(server.ben)

    assert "is off" in said(await ana.user.click(letter, label="Stop these"))
    await server.env.advance_time(DAY)
    assert len([it for it in letters(ana) if "Waiting" in it.content]) == 1

    await press(server, ana, "Daily DM: off")
    assert (await forget_user(server.env.bot.referee, ana.id)).deleted["players"] == 1
    await server.env.advance_time(DAY + 1)
    assert len([it for it in letters(ana) if "Waiting" in it.content]) == 1
