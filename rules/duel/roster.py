"""The stock opponents."""

from dataclasses import replace

from rules.sheet import Sheet, read_features, read_skills


def _npc(sheet: Sheet, features: str, skills: str) -> Sheet:
    return replace(sheet, features=read_features(features), skills=read_skills(skills))


#: The scores run from Strength to Charisma.
ROSTER = (
    _npc(
        Sheet("Squire Tamsin", 15, 12, 13, 10, 11, 12, level=2, ac=16, hp=20),
        "action surge",
        "intimidation +3",
    ),
    _npc(
        Sheet("Korga the Red", 17, 14, 16, 8, 12, 10, level=4, ac=14, hp=45),
        "rage 3, reckless attack, danger sense",
        "intimidation +4",
    ),
    _npc(
        Sheet("Warden Ashgrove", 12, 17, 14, 10, 14, 8, level=5, ac=15, hp=42),
        "extra attack, hunter's mark, slots 4/2, favored enemy undead, favored enemy beasts",
        "insight +5",
    ),
    _npc(
        Sheet("Brother Heron", 10, 18, 14, 10, 16, 10, level=7, ac=17, hp=52),
        "ki 7, extra attack, stunning strike, step of the wind, evasion",
        "insight +6",
    ),
    _npc(
        Sheet("Ysolde Cinderveil", 8, 16, 14, 12, 10, 20, level=9, ac=13, hp=56),
        "slots 4/3/3/3/1, empowered spell, twinned spell",
        "deception +9",
    ),
    _npc(
        Sheet("Dame Aurelia Voss", 20, 10, 14, 10, 12, 16, level=11, ac=20, hp=92),
        "extra attack, improved divine smite, slots 4/3/3, lay on hands 55, channel divinity 1, "
        "aura of protection",
        "insight +5, intimidation +7, martial +8",
    ),
)
