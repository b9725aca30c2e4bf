"""Monsters from 5e-database (dnd5eapi.co) and from both versions of Open5e."""

import re

from bot.services.imports.dnd.creatures import Creature
from bot.services.imports.dnd.documents import Node
from rules.characters.typed import INITIATIVE
from rules.sheet import ABILITY_WORDS, Ability


def is_monster(document: Node) -> bool:
    return "hit_points" in document and ("strength" in document or "ability_scores" in document)


def read_monster(document: Node) -> Creature:
    creature = Creature.named(document["name"].text, monster=True)
    for ability in Ability:
        creature.build.set_score(ability, (document["ability_scores"] or document)[ability.value].number())
    ratings = (document[key].text for key in ("challenge_rating", "challenge_rating_text", "cr"))
    rating = next(filter(None, ratings), "")
    creature.set_rating(rating, document["proficiency_bonus"].number(0))
    creature.set_kind(*(document[f"{key}.name"].text or document[key].text for key in ("size", "type")))
    _read_traits([*document["special_abilities"], *document["traits"], *document["actions"]], creature)
    creature.state_hp(document["hit_points"].number(), document["hit_dice"].text)
    _read_armor(
        document["armor_class"], document["armor_desc"].text or document["armor_detail"].text, creature
    )
    _read_bonuses(document, creature)
    return creature


def _read_armor(armor: Node, words: str, creature: Creature) -> None:
    listed = list(armor) if armor and isinstance(armor.value, list) else [armor]
    # What it wears counts, and a spell or a posture does not.
    first, *others = sorted(listed, key=lambda way: way["type"].word != "armor")
    creature.state_ac(
        first.number(), words or ", ".join(it["name"].text for it in first["armor"]) or first["type"].word
    )
    for other in [way for way in others if way["type"].word not in ("natural", "dex")][:3]:
        cause = other["spell.name"].word or other["condition.name"].word or other["desc"].word
        creature.notes.append(
            f"AC {other.number()} ({cause or other['type'].word}) is left out for the usual AC."
        )


def _read_bonuses(document: Node, creature: Creature) -> None:
    for ability in Ability:
        for save in (document[f"{ability}_save"], document["saving_throws"][ability.value]):
            if save.given:
                creature.state_save(ability, save.number())
    for name, bonus in (*document["skills"].items(), *document["skill_bonuses"].items()):
        if bonus.given:
            creature.state_skill(name.replace("_", " "), bonus.number())
    if document["perception"].given and "perception" not in creature.build.named_skills():
        creature.state_skill("perception", document["perception"].number())
    if document["initiative_bonus"].given:
        creature.state_skill(INITIATIVE, document["initiative_bonus"].number())
    for listed in document["proficiencies"]:
        name = listed["proficiency.index"].word or listed["proficiency.name"].word or listed["name"].word
        words = re.findall(r"\w+", name)
        if words[:2] == ["saving", "throw"] and words[-1] in ABILITY_WORDS:
            creature.state_save(ABILITY_WORDS[words[-1]], listed["value"].number())
        elif words[:1] == ["skill"] and words[1:]:
            creature.state_skill(" ".join(words[1:]), listed["value"].number())
        else:
            creature.notes.append(f"The proficiency “{name}” is unclear, and is left out.")


def _read_traits(traits: list[Node], creature: Creature) -> None:
    texts: dict[str, str] = {}
    for trait in traits:
        texts.setdefault(trait["name"].word, trait["desc"].text)
    casting = (it["spellcasting.slots"] for it in traits if it["name"].word.startswith("spellcasting"))
    slots = next(casting, Node(None))
    creature.take_traits(texts, {n: slots[str(n)].number(0) for n in range(1, 10) if slots})
