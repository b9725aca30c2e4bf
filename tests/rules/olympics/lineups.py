from rules.game import Entrant, World
from rules.olympics import Olympics, events
from rules.sheet import Sheet, stock_sheet


def lineup(rng):
    sheets = [
        *Olympics().npcs(World()).values(),
        stock_sheet(),
        Sheet("Feeble", 3, 3, 3, 3, 3, 3),
        Sheet("Weary", features=("no surges",), skills={"athletics": 25}),
    ]
    entrants = [
        Entrant(f"Runner {letter}", rng.choice(sheets), npc=rng.random() < 0.5)
        for letter in "ABCDEFGHIJKL"[: rng.choice([1, 2, 3, 4, 4, 12])]
    ]
    return {"event": rng.choice(list(events(World())))}, entrants
