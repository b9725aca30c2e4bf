"""Shorthand for tests of characters and seasons."""

from tests.support.stored import stored


async def gear(server, name):
    return [str(item) for item in (await stored(server, name)).inventory]


async def health(server, name):
    return (await stored(server, name)).health


async def rule(server, character, change, what=None, **options):
    options |= {"what": what} if what else {}
    return await server.slash(server.mod, "mod sheet", character=character, change=change, **options)


async def give(server, character, *items):
    for item in items:
        await server.slash(server.mod, "mod give", character=character, item=item)


async def fight(server, first, *rest):
    """An encounter of one against the rest, who act in the order given."""
    await server.slash(server.mod, "freakfest start")
    for player in (first, *rest):
        await server.slash(player, "match join", side="Red" if player is first else "Blue")
    await server.slash(server.mod, "match begin", dice=[20, 12, 4][: 1 + len(rest)])
