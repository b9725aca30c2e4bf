from dataclasses import replace

from rules.characters.features import Feature
from rules.duel.roster import ROSTER
from rules.game import Entrant

NAMES = ["Ana", "Ben", "Goblin", "Goblin 2", "Cy, the Bold", "Dex", "7"]
WRITTEN = {Feature.FAVORED_ENEMY: "favored enemy goblins", Feature.CREATURE_TYPE: "type undead"}
FEATURES = [WRITTEN.get(feature, feature.lower()) for feature in Feature]


def lineup(rng):
    options = {
        "vigor": rng.choice(["score", "score", "modifier"]),
        "ending": rng.choice(["defeat", "defeat", "first blood", "death"]),
        "fumble": rng.choice("12"),
    }
    entrants = []
    for place, name in enumerate(rng.sample(NAMES, rng.choice([2, 2, 3, 4, 6]))):
        sheet = rng.choice(ROSTER)
        if rng.random() < 0.6:
            sheet = replace(sheet, features=tuple(rng.sample(FEATURES, rng.randint(0, 14))))
        entrants.append(
            Entrant(name, sheet, rng.choice(["", ("Red", "Blue")[place % 2]]), rng.random() < 0.3)
        )
    return options, entrants
