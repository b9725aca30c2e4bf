async def open_duel(server, features, sides=None):
    """Seat plain duelists, given with their features. Initiative falls in joining order."""
    host = next(iter(features))
    await server.slash(host, "duel start")
    for player, written in features.items():
        figures = {"strength": 16, "constitution": 12, "wisdom": 14, "level": 5, "ac": 12, "hp": 40}
        await server.dnd_sheet(player, **figures | ({"features": written} if written else {}))
        await server.slash(
            player, "match join", **({"side": sides[player]} if player in (sides or {}) else {})
        )
    await server.slash(host, "match begin", dice=range(20, 20 - len(features), -1))
    for player in list(features)[:0:-1]:
        await server.click(player, "Keep my place")
