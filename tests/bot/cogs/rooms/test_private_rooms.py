"""What happens in a room with a private channel stays with that channel's readers."""

import pytest

from tests.bot.cogs.rooms.chapters import chapter, go, look, search, told, where
from tests.support.server import plain, said

ROOMS = {
    "room Hall": "start=yes, channel=arena",
    "room Den": "channel=den, exits=Hall",
    "find Nook": "room=Den, dc=1, reward=Idol",
}


@pytest.fixture
def cult(server):
    return server.guild.create_role("Cult")


@pytest.fixture
async def cy(server, cult):
    await server.freak_sheet(member := server.member("Cy", cult))
    return member


@pytest.fixture
async def den(server, cult, cy):
    """Ben and Cy are there, and Ben has found an idol."""
    channel = server.private_channel("den", server.ben, cult)
    await chapter(server, ROOMS)
    for player in (server.ben, cy):
        await go(server, player, "Den")
    await search(server, server.ben, 15)
    return channel


def arena(server):
    return "\n".join(map(plain, server.public()))


async def test_deeds_are_told_there_wherever_they_are_typed(server, den):
    await server.slash(server.mod, "mod give", character="Ben", item="Bandage", channel=den)
    await server.slash(server.mod, "mod damage", targets="Ben", amount="9", channel=den)
    before = arena(server)

    assert (await server.slash(server.ben, "freakfest hand", item="Idol", target="Cy")).ephemeral
    assert (await server.slash(server.ben, "freakfest use", item="Bandage")).ephemeral

    assert arena(server) == before
    assert "hands Idol to Cy" in told(server, 2, den) and "uses Bandage" in told(server, 1, den)


async def test_a_deed_that_is_typed_in_private_stays_out_of_an_open_room(server, den):
    await go(server, server.ben, "Hall")
    await server.slash(server.ben, "freakfest hand", item="Idol", target="Ana", channel=den)
    assert "Idol" not in arena(server) and "hands Idol to Ana" in told(server, 1, den)


async def test_whoever_loses_the_channel_can_only_leave(server, den, cult, cy):
    await server.env.bot.http.remove_role(server.guild.id, cy.id, cult.id)
    await server.env.settle()
    await server.slash(server.ben, "freakfest drop", item="Idol", channel=den)

    seen = await look(server, cy)
    assert "can only leave" in seen and "Idol" not in seen and "Ben" not in seen
    assert "can only leave" in await server.refused(cy, "room take", item="Idol")
    assert not await server.suggestions(cy, "room take", "item")
    await go(server, cy, "Hall")
    assert (await where(server))["Cy"] == "hall"


async def test_whoever_loses_the_channel_of_their_fight_is_sent_to_a_moderator(server, den, cult, cy):
    await server.slash(
        server.mod,
        "mod catalog",
        kind="room",
        name="Crypt",
        figures="channel=den, exits=Den, encounter=Masked Slasher",
    )
    await server.slash(server.mod, "room open", room="Crypt")
    await go(server, cy, "Crypt", channel=den, dice=[20, 1])
    await server.env.bot.http.remove_role(server.guild.id, cy.id, cult.id)
    await server.env.settle()
    assert "Press Ask a moderator in /play" in await server.refused(cy, "room go", to="Den")
    assert "can only leave" not in said(await server.slash(cy, "play"))


async def test_a_room_whose_channel_is_deleted_waits_for_a_moderator_to_open_it_in_another(server, den, cy):
    await server.env.bot.get_channel(den.id).delete()
    await server.env.settle()
    assert "can only leave" in await server.refused(cy, "freakfest observe")

    new = server.guild.create_text_channel("den")
    await server.env.settle()
    assert "cannot find" in await server.refused(server.ana, "room go", to="Den")
    assert "/room open moves it" in said(await server.slash(server.mod, "room list"))

    await server.slash(server.mod, "room open", room="Den")
    await go(server, server.ana, "Den")
    assert "Ana enters Den" in told(server, 2, new)
