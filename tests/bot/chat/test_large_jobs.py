"""What is too large for one transaction, and what a move costs in requests and on disk."""

from unittest.mock import AsyncMock

import pytest

from bot.referee import delivery, jobs, limits
from bot.services.admin.forget import forget_user
from tests.support.channels import begin, messages_sent, strike
from tests.support.databases import contents, sql
from tests.support.dice import seeded_die
from tests.support.scenes import encounter
from tests.support.server import labels_of, plain, said
from tests.support.stored import roster


async def brawl(server, channel):
    """Ana acts first, and 20 NPCs fight each other after her."""
    await server.slash(server.mod, "freakfest start", channel=channel)
    await server.slash(server.ana, "match join", channel=channel, side="Red")
    for side in ("Red", "Blue"):
        await server.slash(server.mod, "mod add", channel=channel, npc="Security Guard", count=10, side=side)
    await server.slash(server.ana, "match auto", channel=channel, mode="reactions")
    server.env.bot.referee.die = die = seeded_die(5)
    die.load(20, *[1 + number % 10 for number in range(20)])
    await server.slash(server.mod, "match begin", channel=channel)
    assert await server.waiting(channel) == ("Ana", "action")


async def after_a_pass(server, channel):
    await brawl(server, channel)
    heard, steps = len(server.public(channel)), len((await server.export(channel=channel))["steps"])
    await server.click(server.ana, "Pass", server.public(channel)[-1])
    told = [plain(message) for message in server.public(channel)[heard:]]
    return told, len((await server.export(channel=channel))["steps"]) - steps


async def test_a_run_in_several_steps_is_told_as_it_would_be_in_one(server, monkeypatch):
    await server.freak_sheet(server.ana, health=30)
    in_parts, steps = await after_a_pass(server, server.channel)
    assert steps > 1 and not messages_sent(server)[-1]["allowed_mentions"].get("users")

    await server.slash(server.mod, "mod end")
    await server.slash(server.mod, "mod heal", targets="Ana", amount="30")
    monkeypatch.setattr(limits, "AUTOMATIC_WORK", 10**9)
    assert await after_a_pass(server, server.guild.create_text_channel("again")) == (in_parts, 1)


async def test_a_run_that_a_crash_cut_short_goes_on_after_the_restart(server, monkeypatch):
    await server.freak_sheet(server.ana, health=30)
    await brawl(server, server.channel)

    def crash(action):
        raise OSError

    with monkeypatch.context() as patched:
        patched.setattr(delivery, "go_on", crash)
        await server.click(server.ana, "Pass")
    assert (await server.waiting())[0] != "Ana"
    await server.restart()
    assert await server.waiting() == ("Ana", "action") and "Pass" in server.buttons


@pytest.mark.logs_errors
async def test_a_fault_in_the_rules_stops_a_run_and_what_was_played_is_told(server, monkeypatch):
    await server.freak_sheet(server.ana, health=30)
    await brawl(server, server.channel)
    monkeypatch.setattr(delivery, "go_on", lambda action: 1 / 0)
    await server.click(server.ana, "Pass")
    assert "Play on" in server.buttons and any("Ana passes" in plain(it) for it in server.public())


async def test_a_large_step_is_packed_and_its_players_are_still_found(server):
    await server.freak_sheet(server.ana, "Zelda")
    await server.slash(server.mod, "freakfest start")
    await server.slash(server.mod, "mod add", npc="Security Guard", count=29)
    await server.slash(server.mod, "mod add", player=server.ana)
    await server.slash(server.mod, "mod end")
    await sql(server.url, "DELETE FROM characters")
    assert max(size for (size,) in await sql(server.url, "SELECT length(snapshot) FROM steps")) < 4000
    assert "Zelda" in str((await contents(server.url))["steps"])
    await forget_user(server.env.bot.referee, server.ana.id)
    assert "Zelda" not in str((await contents(server.url))["steps"])


def counted_requests(server):
    return [
        it.method for it in server.env.http_requests if not it.path.startswith(("/interactions", "/webhooks"))
    ]


async def test_a_button_move_makes_one_request_that_counts(server):
    await begin(server)
    before = len(counted_requests(server))
    await strike(server, server.ana)
    assert counted_requests(server)[before:] == ["POST"]


async def test_a_move_on_a_panel_makes_two(server):
    await encounter(server)
    prompt = server.public()[-1]
    panel = await server.click(server.ana, "Attack", prompt)
    before = len(counted_requests(server))
    await server.click(server.ana, "Attack", panel, dice=[8])
    assert counted_requests(server)[before:] == ["POST", "PATCH"]
    assert not labels_of(next(it for it in server.public() if it.id == prompt.id))


@pytest.fixture
async def hurt(server, monkeypatch):
    """Five characters at 10 of 20, of whom two rest in each transaction."""
    monkeypatch.setattr(jobs, "PART", 2)
    for name in "ABCDE":
        await server.freak_sheet(server.member(name))
    await server.slash(server.mod, "mod damage", targets="A, B, C, D, E", amount="10")


async def healths(server):
    return {sheet.health for _, sheet in (await roster(server)).values()}


async def test_a_day_in_several_transactions_is_told_once_and_undone_whole(server, hurt):
    day = await server.slash(server.mod, "mod day")
    assert await healths(server) == {12} and said(day).count("rests for 1 day") == 5
    await server.click(server.mod, "Undo", day)
    assert await healths(server) == {10}
    assert "it is now day 1" in said(await server.slash(server.mod, "mod day"))


async def cut_short(server, monkeypatch, command, **options):
    """Use a command, and lose all but its first transaction as a kill would."""
    with monkeypatch.context() as patched:
        patched.setattr(jobs.Jobs, "_finish_stored", AsyncMock())
        await server.slash(server.mod, command, **options)


async def test_a_day_that_a_crash_cut_short_is_finished_and_told(server, hurt, monkeypatch):
    await cut_short(server, monkeypatch, "mod day")
    assert await healths(server) == {10, 12}
    await server.restart()
    assert await healths(server) == {12} and server.last.count("rests for 1 day") == 5


async def test_a_day_that_is_repeated_after_a_crash_is_told_after_the_first(server, hurt, monkeypatch):
    await cut_short(server, monkeypatch, "mod day")
    await server.slash(server.mod, "mod day")
    first, second = map(plain, server.public()[-2:])
    assert "it is now day 1" in first and "it is now day 2" in second
    assert await healths(server) == {14}


async def test_a_long_gift_that_its_last_part_refuses_gives_nothing(server, hurt):
    await server.slash(server.mod, "mod give", character="E", item="Brick x24")
    before = await roster(server)
    await server.refused(server.mod, "mod give", character="all", item="Rope x2")
    assert await roster(server) == before


async def test_a_long_gift_resumes_and_has_one_undo(server, hurt, monkeypatch):
    await cut_short(server, monkeypatch, "mod give", character="all", item="5 coins")
    await server.restart()
    assert [sheet.coins for _, sheet in (await roster(server)).values()] == [5] * 5
    await server.click(server.mod, "Undo")
    assert [sheet.coins for _, sheet in (await roster(server)).values()] == [0] * 5
