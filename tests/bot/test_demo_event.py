from bot.demo.reading import labels_of
from bot.demo.stage import greet, staged
from tests.support.dice import seeded_die
from tests.support.server import plain, said


async def press(stage, *labels):
    """Press each, as Ana, on the latest message that has it."""
    for label in labels:
        message = next(
            it for it in reversed(stage.channel.history(viewer=stage.ana)) if label in labels_of(it)
        )
        assert (await stage.ana.click(message, label=label)).acknowledged


def public(stage):
    return "\n".join(plain(it) for it in stage.channel.history() if not it.flags.ephemeral)


TO_THE_BOSS = ["Play a short event", "Look around", "→ Front Gate", "→ Ticket Booth", "Search"]
TO_THE_BOSS += ["→ Front Gate", "→ Midway", "🗝️ Big Top"]


async def meet_the_boss(stage):
    """Ben comes in the second round."""
    await press(stage, *TO_THE_BOSS)
    for _ in range(4):
        if "Ben enters" not in public(stage):
            await stage.moderator.slash(stage.channel, "mod skip")


async def test_a_newcomer_plays_the_ready_made_chapter_as_ana_alone(caplog):
    async with staged(seeded_die(2)) as stage:
        await greet(stage)
        await meet_the_boss(stage)
        await stage.ana.slash(stage.channel, "match auto", mode="everything")
        await press(stage, "End the event")

        told = public(stage)
        for words in (
            "finds Brass Key",
            "Ana springs Tripwire",
            "Ben enters the fight",
            "The Ringmaster gives way to The Thing in the Hat",
            "Left lying in Big Top: Top Hat",
            "Big Top: unlocked by Ana",
            "50 coins for each who took part",
        ):
            assert words in told
        assert "No fight or check is open" in said(await stage.ana.slash(stage.channel, "event status"))
        await press(stage, "Play a short event", "Look around", "→ Front Gate")
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


async def test_a_tournament_is_played_to_its_champion_in_the_one_channel_that_the_page_shows():
    async with staged(seeded_die(1)) as stage:
        await stage.moderator.slash(stage.channel, "tournament start", name="Cup", game="faceoff")
        for player in (stage.ana, stage.ben):
            await player.slash(stage.channel, "tournament join")
        await stage.moderator.slash(stage.channel, "tournament begin")
        await stage.ben.slash(stage.channel, "match yield")
        assert not stage.channel.threads
        assert any("wins Cup!" in plain(message) for message in stage.channel.history())


async def test_those_who_fall_in_the_event_are_on_their_feet_for_the_next_fight():
    async with staged(seeded_die(1)) as stage:
        await greet(stage)
        await meet_the_boss(stage)
        for name, amount in (("Ana", "30"), ("Ben", "99")):
            await stage.moderator.slash(stage.channel, "mod damage", targets=name, amount=amount)
        await press(stage, "End the event")
        for player, health in ((stage.ana, "20/20"), (stage.ben, "15/15")):
            sheet = said(await player.slash(stage.channel, "character show"))
            assert health in sheet
