from rules import codec
from rules.freakfest import FreakFest
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Gear, Wear, new_character
from rules.game import Entrant, World

WORLD = World()
CATALOG = Catalog.of(WORLD)
PATHS = [
    (),
    ("Self Defense", "Arm Yourself"),
    ("Self Defense", "Brawler 01", "Brawler 02", "Brawler 03"),
    ("Target Practice", "Gun Range Training"),
]


def lineup(rng):
    game = FreakFest()
    entrants = []
    for name in ["Ana", "Ben", "Cleo, the Bold", "Dev"][: rng.randint(1, 4)]:
        stats = [rng.randint(-1, 5) for _ in range(3)]
        health, class_name = rng.choice([None, 8, 30]), rng.choice([None, "Jock", "Nerd"])
        character = new_character(name, *stats, health, class_name, CATALOG)
        character.ranks = rng.choice(PATHS)
        character.inventory = [
            Gear.new(entry) for entry in rng.sample([*CATALOG.weapons.values(), *CATALOG.items.values()], 3)
        ]
        if rng.random() < 0.3:
            character.inventory.append(Gear("Pistol", Wear.JAMMED))
        entrants.append(
            Entrant(name, game.recruit(codec.dump(character), WORLD), rng.choice(["", "", "Rivals"]))
        )
    for name, recruit in rng.sample(list(game.npcs(WORLD).items()), rng.randint(1, 3)):
        entrants.append(Entrant(name, recruit, npc=True))
    return {"whiff": rng.choice(["off", "on"]), "overheal": rng.choice(["off", "on"])}, entrants
