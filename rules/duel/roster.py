"""The stock opponents."""

from rules.sheet import Sheet, read_features, read_skills


def _npc(name: str, level: int, ac: int, hp: int, scores: str, features: str, skills: str) -> Sheet:
    """`scores` runs from Strength to Charisma."""
    strength, dexterity, constitution, intelligence, wisdom, charisma = map(int, scores.split())
    abilities = (strength, dexterity, constitution, intelligence, wisdom, charisma)
    sheet = Sheet(name, *abilities, level, ac, hp)
    sheet.features, sheet.skills = read_features(features), read_skills(skills)
    return sheet


ROSTER = (
    _npc("Squire Tamsin", 2, 16, 20, "15 12 13 10 11 12", "action surge", "intimidation +3"),
    _npc(
        "Korga the Red",
        level=4,
        ac=14,
        hp=45,
        scores="17 14 16 8 12 10",
        features="rage 3, reckless attack, danger sense",
        skills="intimidation +4",
    ),
    _npc(
        "Warden Ashgrove",
        level=5,
        ac=15,
        hp=42,
        scores="12 17 14 10 14 8",
        features="extra attack, hunter's mark, slots 4/2, favored enemy undead, favored enemy beasts",
        skills="insight +5",
    ),
    _npc(
        "Brother Heron",
        level=7,
        ac=17,
        hp=52,
        scores="10 18 14 10 16 10",
        features="ki 7, extra attack, stunning strike, step of the wind, evasion",
        skills="insight +6",
    ),
    _npc(
        "Ysolde Cinderveil",
        level=9,
        ac=13,
        hp=56,
        scores="8 16 14 12 10 20",
        features="slots 4/3/3/3/1, empowered spell, twinned spell",
        skills="deception +9",
    ),
    _npc(
        "Dame Aurelia Voss",
        level=11,
        ac=20,
        hp=92,
        scores="20 10 14 10 12 16",
        features="extra attack, improved divine smite, slots 4/3/3, lay on hands 55, channel divinity 1, "
        "aura of protection",
        skills="insight +5, intimidation +7, martial +8",
    ),
)
