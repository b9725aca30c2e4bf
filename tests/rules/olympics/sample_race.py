"""The article's sample race, with its dice and choices, as its own rules score it.

Plain data, so that the same race can be run on the bare rules and through the slash commands. With
`INITIATIVE`, athletes who join in the order of `SKILLS` also race in it, as long as their Dexterity is equal.
"""

from typing import NamedTuple

SKILLS = {
    "Andar": "athletics +10, endurance +10, acrobatics +11, intimidate +11, bluff +12",
    "Ethan": "athletics +15, endurance +7, acrobatics +17, stealth +17",
    "Merric": "athletics +10, endurance +10, acrobatics +6, heal +16, perception +11",
    "Dank": "athletics +17, endurance +12, acrobatics +9",
}
INITIATIVE = (20, 15, 10, 5)


class Surge(NamedTuple):
    athlete: str
    skill: str
    die: int
    total: int
    bonus: int


class Turn(NamedTuple):
    round: int
    athlete: str
    #: required, optional, assist or distract
    kind: str
    skill: str
    die: int
    #: With assists, distractions and the surge bonus.
    total: int
    points: int
    target: str | None = None
    #: Whenever else the surge bonus is offered, it is kept.
    spends_surge: bool = False


SURGES = (
    Surge("Andar", "Endurance", 7, 17, 2),
    Surge("Ethan", "Endurance", 2, 9, 0),
    Surge("Merric", "Heal", 15, 31, 5),
    Surge("Dank", "Endurance", 18, 30, 4),
)
OPENING_DICE = (*INITIATIVE, *(surge.die for surge in SURGES))

TURNS = (
    Turn(1, "Andar", "required", "Athletics", 15, 27, 4, spends_surge=True),
    Turn(1, "Ethan", "assist", "Stealth", 17, 34, 0),
    Turn(1, "Merric", "required", "Athletics", 18, 28, 4),
    Turn(1, "Dank", "required", "Athletics", 12, 29, 4),
    Turn(2, "Andar", "optional", "Endurance", 3, 13, 1),
    Turn(2, "Ethan", "required", "Athletics", 17, 37, 6),
    Turn(2, "Merric", "required", "Endurance", 2, 12, 1),
    Turn(2, "Dank", "required", "Endurance", 16, 28, 4),
    Turn(3, "Andar", "distract", "Intimidate", 15, 26, 0, target="Dank"),
    Turn(3, "Ethan", "required", "Athletics", 15, 30, 4),
    Turn(3, "Merric", "required", "Athletics", 12, 22, 3),
    Turn(3, "Dank", "optional", "Athletics", 9, 21, 3),
    Turn(4, "Andar", "optional", "Acrobatics", 16, 27, 3),
    Turn(4, "Ethan", "optional", "Acrobatics", 1, 18, 2),
    Turn(4, "Merric", "optional", "Endurance", 10, 20, 2),
    Turn(4, "Dank", "optional", "Acrobatics", 13, 22, 3),
    Turn(5, "Andar", "distract", "Intimidate", 10, 21, 0, target="Merric"),
    Turn(5, "Ethan", "required", "Endurance", 4, 11, 1),
    Turn(5, "Merric", "optional", "Athletics", 18, 23, 3),
    Turn(5, "Dank", "optional", "Endurance", 2, 14, 1),
    Turn(6, "Andar", "optional", "Acrobatics", 13, 24, 3),
    Turn(6, "Ethan", "optional", "Endurance", 4, 11, 1),
    Turn(6, "Merric", "assist", "Perception", 20, 31, 0),
    Turn(6, "Dank", "required", "Athletics", 10, 31, 5, spends_surge=True),
    Turn(7, "Andar", "distract", "Bluff", 11, 23, 0, target="Ethan"),
    Turn(7, "Ethan", "optional", "Athletics", 4, 14, 1),
    Turn(7, "Merric", "optional", "Acrobatics", 7, 23, 3, spends_surge=True),
    Turn(8, "Andar", "required", "Endurance", 12, 22, 3),
    Turn(9, "Andar", "required", "Athletics", 10, 20, 2),
)

#: Name, points and finishing round, from first place to last.
RESULT = (("Dank", 20, 6), ("Merric", 16, 7), ("Andar", 16, 9), ("Ethan", 15, 7))
