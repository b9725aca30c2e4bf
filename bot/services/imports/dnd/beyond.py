"""A D&D Beyond character."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bot.services.imports.dnd.beyond_modifiers import ABILITY_BY_ID, Modifiers
from bot.services.imports.dnd.creatures import TYPES, Creature
from bot.services.imports.dnd.documents import Node
from rules.characters.armor import Armor, Kind, natural, worn
from rules.characters.bonuses import Bonus, To, Unit, checks_of, save_of
from rules.characters.build import WORKED_IN
from rules.characters.typed import INITIATIVE
from rules.names import tidy_name
from rules.sheet import FIFTH_EDITION_SKILLS, SKILLS, Ability, ClassLevels, Size

_SIZE_BY_ID = {str(size + 1): size.name for size in Size}
_TYPE_BY_ID = dict(zip(map(str, (1, 2, 3, 4, 6, 7, 8, 9, 10, 11, 13, 14, 15, 16)), TYPES, strict=True))
#: From id 2 up: by ability, and then by name.
_SKILLS = sorted(FIFTH_EDITION_SKILLS, key=lambda skill: [*Ability].index(SKILLS[skill]))
#: The figure that each kind of modifier is to.
_FIGURES = {
    **{"armor-class": To.AC, "armored-armor-class": To.AC_IN_ARMOR, "hit-points": To.HP},
    **{"proficiency-bonus": To.PROFICIENCY, "saving-throws": To.SAVES, "ability-checks": To.CHECKS},
    **{f"{ability}-saving-throws": save_of(ability) for ability in Ability},
    **{f"{ability}-ability-checks": checks_of(ability) for ability in Ability},
    **{name.replace(" ", "-"): name for name in (*_SKILLS, INITIATIVE)},
}
#: With the class feature that each is, if the character has it.
_HALVES = {
    "half-proficiency": (Unit.HALF, "jack of all trades"),
    "half-proficiency-round-up": (Unit.HALF_UP, "remarkable athlete"),
}
_TIMES = {"expertise": 2, "twice-proficiency": 2, "proficiency": 1}
_TIMES_BY_HAND = {1: 0.0, 2: 0.5, 3: 1.0, 4: 2.0}
_LIGHT, _MEDIUM, _HEAVY, _SHIELD = 1, 2, 3, 4
_HIGHEST_SCORE = 20
_MAXIMUM = re.compile(r"maximum (?:is now|of) ([0-9]{2})|\+([0-9]) to (?:score )?maximum", re.IGNORECASE)
# What a player has set by hand, by `typeId`. Each override is followed by a magic and another bonus, and
# for a skill or a save by its proficiency.
_AC, _SKILL, _SAVE = 1, 23, 38
_BASE_AC, _DUAL_WIELDED, _SKILL_ABILITY = 4, 18, 27
_CUSTOM_SKILL = 1
#: The Player's Handbook and the free rules.
_BOOKS_OF_2024 = ("145", "148")


def is_beyond(document: Node) -> bool:
    return "stats" in document and ("classes" in document or "baseHitPoints" in document)


def read_beyond(character: Node) -> Creature:
    creature = Creature.named(character["name"].text)
    classes = sorted(character["classes"], key=lambda each: not each["isStartingClass"])
    books = (book["sourceId"].text for each in classes for book in each["definition.sources"])
    creature.set_classes(
        [
            ClassLevels(it["definition.name"].word, it["level"].number(), it["subclassDefinition.name"].word)
            for it in classes
        ],
        is_2024=any(book in _BOOKS_OF_2024 for book in books),
    )
    _Reader(character, creature).read()
    return creature


class _Reader:
    def __init__(self, character: Node, creature: Creature) -> None:
        self._character, self._creature, self._build = character, creature, creature.build
        self._modifiers = Modifiers(character, creature.notes)
        self._by_hand = {
            (it["typeId"].text, it["valueId"].text): it["value"] for it in character["characterValues"]
        }

    def read(self) -> None:
        self._features()
        self._scores()
        self._armor()
        self._hit_points()
        self._bonuses()
        self._saves()
        self._skills()
        race = self._character["race"]
        chosen = [size.name for size in Size if self._modifiers.all("size", size.name.lower())]
        size = chosen[0] if chosen else _SIZE_BY_ID.get(race["sizeId"].text, race["size"].text)
        self._creature.set_kind(size, _TYPE_BY_ID.get(race["creatureTypeId"].text, ""))

    def _features(self) -> None:
        character, reached, replaced = self._character, self._modifiers.reached, self._modifiers.replaced
        options = [
            it for source in character["options"] for it in source if it["componentId"].text not in replaced
        ]
        spells = [spell for source in character["spells"] for spell in source]
        spells += [spell for book in character["classSpells"] for spell in book["spells"]]
        self._creature.decline(*replaced.values())
        named = (each["definition.name"].word for each in (*character["feats"], *options))
        self._creature.take_features([*reached.values(), *named])
        self._creature.take_spells([spell["definition.name"].word for spell in spells])
        if favored := {id_ for id_, name in reached.items() if name.startswith("favored enemy")}:
            enemies = [it["definition.name"].word for it in options if it["componentId"].text in favored]
            self._creature.take_favored_enemies(" ".join(enemies))

    def _scores(self) -> None:
        base, added, fixed = (
            {ABILITY_BY_ID.get(stat["id"].text): stat["value"] for stat in self._character[key]}
            for key in ("stats", "bonusStats", "overrideStats")
        )
        for ability in Ability:
            nothing = Node(None, f"stats.{ability}")
            score = fixed.get(ability, nothing).number(0) or self._score(
                ability, base.get(ability, nothing).number(), added.get(ability, nothing).number(0)
            )
            self._build.set_score(ability, score)
        # The file keeps the increase that a feat was taken in the place of.
        unchosen = {it["componentId"].text for it in self._modifiers.all("bonus", "choose-an-ability-score")}
        if unchosen := unchosen - {feat["componentId"].text for feat in self._character["feats"]}:
            self._build.increases = max(0, self._build.increases - len(unchosen))
            self._creature.notes.append("An increase to a score has not been chosen yet, and is left out.")

    def _score(self, ability: Ability, base: int, added: int) -> int:
        modifiers, name = self._modifiers, f"{ability}-score"
        increases, most = modifiers.all("bonus", name), _HIGHEST_SCORE
        for each in modifiers.all("bonus", "ability-score-maximum"):
            most += each["value"].number(0) * (ABILITY_BY_ID.get(each["statId"].text, ability) is ability)
        for own in filter(None, (_MAXIMUM.search(each["restriction"].text) for each in increases)):
            most = max(most, int(own[1]) if own[1] else _HIGHEST_SCORE + int(own[2]))
        raised = base + sum(each["value"].number(0) for each in increases)
        if raised > max(base, most):
            self._creature.notes.append(f"{ability.name} would be {raised}, and is held to its maximum.")
            raised = max(base, most)
        return max([raised + added, *(each["value"].number(0) for each in modifiers.all("set", name))])

    def _armor(self) -> None:
        build, equipped = self._build, [item for item in self._character["inventory"] if item["equipped"]]
        pieces = [piece for item in equipped if (piece := self._piece(item["definition"]))]
        build.armor = (*pieces, *self._natural_armor(any(piece.kind is Kind.WORN for piece in pieces)))
        if self._hand(_BASE_AC).given:
            shields = (it for it in pieces if it.kind is Kind.SHIELD)
            build.armor = (worn(self._hand(_BASE_AC).number(), 0), *shields)
        if not pieces:
            self._take("unarmored-armor-class", To.AC)
        if any(self._hand(_DUAL_WIELDED, item["id"].text) for item in equipped):
            self._take("dual-wield-armor-class", To.AC)
        build.ac = self._take_by_hand(_AC, "", To.AC) or None

    def _piece(self, item: Node) -> Armor | None:
        kind, base = item["armorTypeId"].number(0), item["armorClass"].number(0)
        lifts = [it for it in item["grantedModifiers"] if it["subType"].word.startswith("ac-max-dex")]
        lifts += self._modifiers.steady("set", "ac-max-dex-armored-modifier") if kind == _MEDIUM else ()
        limits = {_LIGHT: None, _MEDIUM: max([2, *(it["value"].number(0) for it in lifts)]), _HEAVY: 0}
        if kind not in (_SHIELD, *limits):
            return None
        armor = Armor(Kind.SHIELD, base) if kind == _SHIELD else worn(base, limits[kind])
        return armor.called(item["name"].word)

    def _natural_armor(self, is_armored: bool) -> Iterator[Armor]:
        """A species' own counts under worn armor too, if it is the better."""
        modifiers, build = self._modifiers, self._build
        limits = [
            it["value"].number(0)
            for source, it in modifiers.sourced("set", "ac-max-dex-modifier")
            if source != "item"
        ]
        most = 0 if modifiers.all("ignore", "unarmored-dex-ac-bonus") else min(limits, default=None)
        is_known = build.has("unarmored defense") or build.has("draconic resilience")
        for subtype, base in (("unarmored-armor-class", 10), ("minimum-base-armor", 0)):
            for source, each in modifiers.sourced("set", subtype):
                if source in ("race", "feat") or not (is_armored or (is_known and source == "class")):
                    adds = (Ability.DEX if most != 0 else None, ABILITY_BY_ID.get(each["statId"].text))
                    yield replace(
                        natural(base + each["value"].number(0), *filter(None, adds)), most=most or None
                    )

    def _hit_points(self) -> None:
        character, creature = self._character, self._creature
        self._build.hp = character["overrideHitPoints"].number(0) or None
        if character["baseHitPoints"].given or not self._build.hp:
            creature.take_rolls(character["baseHitPoints"].number() + character["bonusHitPoints"].number(0))
        for source, each in self._modifiers.sourced("bonus", "hit-points-per-level"):
            owner, amount = self._modifiers.owners.get(each["componentId"].text), each["value"].number(0)
            if source != "class" or not self._build.has("draconic resilience"):
                levels, unit = (owner["level"].number(), Unit.POINT) if owner else (1, Unit.LEVEL)
                creature.add(Bonus(To.HP, amount * levels, unit))

    def _bonuses(self) -> None:
        for subtype, figure in _FIGURES.items():
            self._take(subtype, figure)
            self._take_advantage(subtype, figure)
            for kind, (half, feature) in _HALVES.items():
                if not self._build.has(feature) and any(self._modifiers.steady(kind, subtype)):
                    self._creature.add(Bonus(figure, of=half))
        if self._times(INITIATIVE):
            self._creature.add(Bonus(INITIATIVE, of=Unit.PROFICIENCY))

    def _take(self, subtype: str, figure: str) -> None:
        for each in self._modifiers.steady("bonus", subtype):
            ability = ABILITY_BY_ID.get(each["statId"].text)
            if figure == To.SAVES and ability is Ability.CHA and self._build.has("aura of protection"):
                continue
            self._creature.add(Bonus(figure, each["value"].number(0)))
            if ability:
                self._creature.add(Bonus(figure, of=ability))
            if any(kind.value == 1 for kind in each["bonusTypes"]):
                self._creature.add(Bonus(figure, of=Unit.PROFICIENCY))

    def _take_advantage(self, subtype: str, figure: str) -> None:
        """Rage's holds only in a rage, whatever the file says, and the sheet works out some by itself."""
        for each in self._modifiers.steady("advantage", subtype):
            feature = self._modifiers.reached.get(each["componentId"].text, "")
            if feature == "rage":
                self._creature.notes.append("Rage’s advantage is left out. Add adv to a roll that has it.")
            elif not (feature in WORKED_IN and self._build.has(feature)):
                self._creature.add(Bonus(figure, of=Unit.ADVANTAGE))
        if self._modifiers.all("disadvantage", subtype):
            self._creature.note_disadvantage(figure)

    def _saves(self) -> None:
        for id_, ability in ABILITY_BY_ID.items():
            times = _TIMES_BY_HAND.get(self._hand(_SAVE + 3, id_).number(0))
            if times is not None or self._times(f"{ability}-saving-throws", "saving-throws"):
                self._creature.train_save(ability, 1 if times is None else times)
            if (fixed := self._take_by_hand(_SAVE, id_, save_of(ability))) is not None:
                self._build.saves[ability.value] = fixed

    def _skills(self) -> None:
        creature = self._creature
        for skill, id_ in sorted((skill, str(id_)) for id_, skill in enumerate(_SKILLS, 2)):
            ability = ABILITY_BY_ID.get(self._hand(_SKILL_ABILITY, id_).text, SKILLS[skill])
            times = self._times(skill.replace(" ", "-"), "ability-checks", f"{ability}-ability-checks")
            creature.train(skill, ability, _TIMES_BY_HAND.get(self._hand(_SKILL + 3, id_).number(0), times))
            if (fixed := self._take_by_hand(_SKILL, id_, skill)) is not None:
                self._build.skills[skill] = fixed
        for custom in (
            it for it in self._character["customProficiencies"] if it["type"].value == _CUSTOM_SKILL
        ):
            name, rests_on = tidy_name(custom["name"].word), ABILITY_BY_ID.get(custom["statId"].text)
            if custom["override"].given:
                self._build.skills[name] = custom["override"].number()
            else:
                creature.train(name, rests_on, _TIMES_BY_HAND.get(custom["proficiencyLevel"].number(1), 0))
                creature.add(Bonus(name, custom["magicBonus"].number(0) + custom["miscBonus"].number(0)))

    def _times(self, *subtypes: str) -> int:
        """Return how many times the proficiency bonus counts."""
        steady = self._modifiers.steady
        return max((n for kind, n in _TIMES.items() for it in subtypes if any(steady(kind, it))), default=0)

    def _hand(self, kind: int, id_: str = "") -> Node:
        return self._by_hand.get((str(kind), id_), Node(None))

    def _take_by_hand(self, kind: int, id_: str, figure: str) -> int | None:
        """Add the bonuses that its player has typed, and return the override, if there is one."""
        self._creature.add(*(Bonus(figure, self._hand(kind + n, id_).number(0)) for n in (1, 2)))
        return override.number() if (override := self._hand(kind, id_)).given else None
