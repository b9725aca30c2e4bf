"""A game of Face Off in a simulated channel, and what the bot asked Discord to post there."""

#: The striker's die and the defender's, for a strike that leaves nothing to ask.
MISS = (10, 11)


async def begin(server, channel=None, **options):
    """Ana against Ben, with Ana to strike, on sheets too plain for any trait to be offered."""
    for player in (server.ana, server.ben):
        await server.dnd_sheet(player)
    await server.slash(server.ana, "faceoff challenge", channel=channel, first="me", **options)
    await server.click(server.ben, "Accept", server.public(channel)[-1])


async def strike(server, actor, channel=None):
    return await server.click(actor, "Strike", server.public(channel)[-1], dice=MISS)


def refuse(server, channel, status, code=0, times=None):
    """Make a channel refuse the bot's messages, until what this gives is taken from the backend's faults."""
    server.env.inject_error("POST", f"/channels/{channel.id}/messages", status=status, code=code, times=times)
    return server.env.backend.faults[-1]


def messages_sent(server, channel=None):
    """Every try at a message, but for those that were a command's response."""
    path = f"/channels/{(channel or server.channel).id}/messages"
    return [sent.json for sent in server.env.http_requests if (sent.method, sent.path) == ("POST", path)]


def direct_messages(server, user_id):
    backend = server.env.backend
    channel_id = backend.dm_channels.get(user_id)
    return [message.content for message in backend.messages.get(channel_id, {}).values()]
