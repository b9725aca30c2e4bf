from bot.demo.reading import labels_of
from bot.demo.stage import greet, staged
from tests.support.dice import seeded_die
from tests.support.server import plain, said


async def test_a_newcomer_plays_the_ready_made_event_as_ana_alone(caplog):
    async with staged(seeded_die(1)) as stage:

        def public():
            return [message for message in stage.channel.history() if not message.flags.ephemeral]

        async def press(label):
            message = next(message for message in reversed(public()) if label in labels_of(message))
            assert (await stage.ana.click(message, label=label)).acknowledged

        await greet(stage)
        assert "Trent Fischman" in said(await stage.ana.click(public()[-1], label="More to try"))
        # The trap's card is left unpressed, and is rolled when the story moves on.
        for label in ("Play a short event", "Roll", "Next: the trap", "Next: the boss"):
            await press(label)
        assert "Attack" in labels_of(public()[-1]) or "Dodge" in labels_of(public()[-1])
        await stage.ana.slash(stage.channel, "match auto", mode="everything")
        assert labels_of(public()[-1]) == ["End the event"]
        assert "The demo (moderator) ends the encounter" in plain(public()[-2])
        await press("End the event")

        recap = plain(public()[-3])
        assert all(part in recap for part in ("Perception check: ", "Dexterity check: ", "The big top: ")), (
            recap
        )
        assert "50 coins for each who took part (2 characters)" in plain(public()[-2])
        assert "No fight or check is open" in said(await stage.ana.slash(stage.channel, "event status"))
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

        async def press(label):
            message = next(it for it in reversed(stage.channel.history()) if label in labels_of(it))
            await stage.ana.click(message, label=label)

        await greet(stage)
        for label in ("Play a short event", "Next: the trap", "Next: the boss"):
            await press(label)
        for name, amount in (("Ana", "26"), ("Ben", "99")):
            await stage.moderator.slash(stage.channel, "mod damage", targets=name, amount=amount)
        await press("End the event")
        for player, health in ((stage.ana, "20/20"), (stage.ben, "15/15")):
            sheet = said(await player.slash(stage.channel, "character show"))
            assert health in sheet
