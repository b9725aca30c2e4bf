from rules.faceoff.competitor import Competitor
from rules.faceoff.roster import ROSTER
from rules.game import Entrant
from rules.sheet import Sheet, Size

FEATURES = ("martial arts", "dex saves", "con saves", "cha saves")


def lineup(rng):
    options = {
        "best_of": rng.choice("135"),
        "tough_cookie": rng.choice(["reduce", "reroll", "off"]),
        "endurance_cap": rng.choice(["on", "off"]),
        "bonus_endurance": rng.choice("0025"),
        "magic": rng.choice(["banned", "allowed"]),
        "first": rng.choice(["toss", "me", "them"]),
        "size_limit": "off",
    }
    npcs = [Entrant(npc.name, npc.competitor, npc=True) for npc in rng.sample(ROSTER, 2)]
    players = [player(name, rng) for name in ("Ana", "Ben")]
    return options, [rng.choice(pair) for pair in zip(players, npcs, strict=True)]


def player(name, rng):
    scores = [rng.randint(6, 20) for _ in range(6)]
    features = tuple(rng.sample(FEATURES, rng.randint(0, len(FEATURES))))
    return Entrant(name, Competitor.of(Sheet(name, *scores, size=rng.choice(list(Size)), features=features)))
