"""A phone shows no text for a mention in a card, so whoever is pinged is pinged by a plain message."""

import pytest

from bot.chat.notices import announce
from bot.chat.pings import calls_for
from bot.chat.sending import pinging
from bot.referee.caller import Caller
from bot.views.cards import Card, cards
from bot.views.text import escape, role, user
from tests.support.channels import begin, messages_sent, refuse, strike
from tests.support.limits import assert_card_fits


def pings(server):
    """Who each message that the bot has sent may ping, with the words of its notification."""
    bodies = [
        sent.json.get("data", sent.json) for sent in server.env.http_requests if type(sent.json) is dict
    ]
    allowed = [(body.get("allowed_mentions", {}), body.get("content")) for body in bodies]
    return [(ids, words) for it, words in allowed if (ids := [*it.get("users", []), *it.get("roles", [])])]


async def test_any_news_that_pings_has_words_for_the_notification_and_pings_once(server):
    ana, staff = server.ana.id, server.staff.id
    pages = cards(["✍️ **Mod**", "> Dark.", "**The bridge gives way**"], [f"{user(ana)} {role(staff)}"])
    async with server.env.bot.transaction(Caller(server.guild.id, server.channel.id)) as tx:
        await announce(tx, pages, users=[ana], roles=[staff])

    assert pings(server) == [([ana, staff], f"**The bridge gives way**\n{user(ana)} {role(staff)}")]
    assert "Dark." in server.last
    assert len({sent["nonce"] for sent in messages_sent(server)}) == 2


async def test_a_turn_is_called_by_one_message_that_tells_what_happened(server):
    await begin(server)
    before = len(server.public())
    await strike(server, server.ana)

    assert all(words for _, words in pings(server))
    who, words = pings(server)[-1]
    assert who == [server.ben.id] and "Ana misses Ben" in words and "Your strike" in words
    assert len(server.public()) == before + 1


async def test_where_only_a_response_gets_through_it_pings_itself(server):
    await server.slash(server.mod, "setup", moderator_role=server.staff)
    refuse(server, server.channel, 403, 50013)
    await server.slash(server.ana, "whiff", dice=[9])
    await server.slash(server.ana, "whiff", dice=[8])

    assert "Sparks" in server.last and pings(server)[-1] == ([server.staff.id], None)


def test_a_hundred_are_called_in_messages_that_fit():
    ids = range(10**18, 10**18 + 100)
    calls = calls_for(cards(["🎲" * 900, *map(user, ids)]), pinging(ids))
    for card in calls:
        assert_card_fits(card)
    assert [word for card in calls for word in card.blocks[0].split()[1:]] == [user(id_) for id_ in ids]


@pytest.mark.parametrize(
    ("card", "calls"),
    [
        (Card(["### <@1> wins", "More"]), ["<@1> wins"]),
        (Card(["<@1> <@2>"]), ["This concerns you.\n<@1>"]),
        (Card(["<@1> wins"], plain=True), []),
        (Card([escape("<@1> wins")]), []),
    ],
)
def test_only_those_whom_a_card_would_ping_are_called(card, calls):
    assert [it.blocks[0] for it in calls_for([card], pinging([1]))] == calls
