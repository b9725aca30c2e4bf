"""Matches brought to a known point through the slash commands."""

HOUR = 3600


async def face_off(server, **options):
    """Ana to strike Ben. Both have +2 STR, +4 CON and no traits, so a strike is two d20s and no ask."""
    for player in (server.ana, server.ben):
        await server.dnd_sheet(player, strength=14, constitution=18)
    await server.slash(server.ana, "faceoff challenge", opponent=server.ben, first="me", **options)
    await server.click(server.ben, "Accept")


async def encounter(server, npc=None, turn_limit=None, **npc_options):
    """Ana to act, then Ben on another side, then the NPC. STR 3, DEX 2, 20 health; Ana's bat deals 4."""
    for player in (server.ana, server.ben):
        await server.freak_sheet(player)
    await server.slash(server.mod, "mod give", character="Ana", item="Baseball Bat")
    await server.slash(server.mod, "freakfest start", **({"turn_limit": turn_limit} if turn_limit else {}))
    await server.slash(server.ana, "match join")
    await server.slash(server.ben, "match join", side="Rivals")
    if npc:
        await server.slash(server.mod, "mod add", npc=npc, **npc_options)
    await server.slash(server.mod, "match begin", dice=[19, 15, 2][: 3 if npc else 2])


async def log_channel(server):
    channel = server.private_channel("log")
    await server.slash(server.mod, "setup", log_channel=channel)
    return channel


async def health(server):
    return {name: seat["health"] for name, seat in (await server.seats()).items()}


async def undo(server, reason="A mistake"):
    return await server.click(server.mod, "Undo", await server.slash(server.mod, "mod undo", reason=reason))
