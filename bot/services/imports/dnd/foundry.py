"""An actor of Foundry's dnd5e system. Old versions store AC and hit points, and new ones work them out."""

import re
from dataclasses import replace

from bot.services.imports.dnd.creatures import Creature, slots_in
from bot.services.imports.dnd.documents import Node
from bot.services.imports.dnd.foundry_armor import read_armor
from bot.services.imports.dnd.foundry_effects import Effects, system_of
from rules.characters.bonuses import Bonus, To, Unit, checks_of, save_of
from rules.characters.classes import CLASSES
from rules.characters.features import save_feature, subject
from rules.characters.typed import INITIATIVE
from rules.refusal import Refusal
from rules.sheet import ABILITY_WORDS, FIFTH_EDITION_SKILLS, Ability, ClassLevels, ability_of

_KEYS = "acr ani arc ath dec his ins itm inv med nat prc prf per rel slt ste sur"
_SKILLS = dict(zip(_KEYS.split(), FIFTH_EDITION_SKILLS, strict=True))
_ABILITIES = {ability: f"abilities.{ability.name.lower()}" for ability in Ability}
_SIZES = {"sm": "small", "med": "medium", "lg": "large", "grg": "gargantuan"}
_FLAGS = {
    "jackOfAllTrades": ["jack of all trades"],
    "remarkableAthlete": ["remarkable athlete"],
    "reliableTalent": ["reliable talent"],
    "diamondSoul": list(map(save_feature, Ability)),
}
_WITH_EFFECTS = ("aura of protection", "draconic resilience")


def is_foundry(document: Node) -> bool:
    system = system_of(document)
    return "attributes" in system and "value" in system["abilities.str"]


def read_foundry(actor: Node) -> Creature:
    kind = actor["type"].word or "character"
    if kind not in ("character", "npc"):
        raise Refusal(f"It is a Foundry {kind}. Export a character or an NPC.")
    creature = Creature.named(actor["name"].text, monster=kind == "npc")
    _Reader(actor, creature).read()
    return creature


def _description(item: Node) -> str:
    """Without its HTML and its links."""
    return re.sub(r"<[^<>]*+>|\[\[[^\[\]]*+\]\]", " ", system_of(item)["description"].text)


class _Reader:
    def __init__(self, actor: Node, creature: Creature) -> None:
        self._actor, self._system = actor, system_of(actor)
        self._creature, self._build, self._notes = creature, creature.build, creature.notes
        first = self._system["details.originalClass"].text
        self._classes = sorted(self._items("class"), key=lambda item: not first or item["_id"].text != first)
        self._is_2024 = any(
            system_of(each)["source.rules"].text == "2024" for each in (actor, *self._classes)
        )
        classes, worked_in = self._level(), [name for name in _WITH_EFFECTS if self._build.has(name)]
        self._effects = Effects(actor, creature.notes, lambda name: subject(name) in worked_in)
        self._effects.references |= {f"classes.{name}.levels": levels for name, levels in classes.items()}

    def read(self) -> None:
        self._scores()
        self._features()
        self._hit_points()
        read_armor(self._actor, self._effects, self._creature)
        self._saves()
        self._skills()

    def _level(self) -> dict[str, int]:
        """Return the levels in each class, by its identifier."""
        creature, details = self._creature, self._system["details"]
        subclasses = {system_of(i)["classIdentifier"].word: i["name"].word for i in self._items("subclass")}
        classes = {system_of(it)["identifier"].word or it["name"].word: system_of(it) for it in self._classes}
        if creature.monster:
            creature.set_rating(details["cr"].text)
        elif classes:
            taken = (
                ClassLevels(
                    name.replace("-", " "), it["levels"].number(1), subclasses.get(name, it["subclass"].word)
                )
                for name, it in classes.items()
            )
            creature.set_classes(taken, self._is_2024)
        else:
            self._build.level = details["level"].number(0) or 1
            creature.notes.append(f"It has no class, and is taken to be level {self._build.level}.")
        return {name: it["levels"].number(1) for name, it in classes.items()}

    def _scores(self) -> None:
        effects, usual = self._effects, self._creature.figures.proficiency
        self._creature.add(effects.shift(To.PROFICIENCY, "attributes.prof", usual))
        effects.references |= dict.fromkeys(("prof", "attributes.prof"), self._creature.figures.proficiency)
        effects.references["details.level"] = self._build.level
        for ability, path in _ABILITIES.items():
            score = effects.whole(f"{path}.value", self._system[f"{path}.value"].number())
            self._build.set_score(ability, score)
            effects.references |= {f"{path}.value": score, f"{path}.mod": score // 2 - 5}

    def _hit_points(self) -> None:
        creature, effects, stored = self._creature, self._effects, self._system["attributes.hp"]
        if stored["max"].given or not self._build.classes:
            creature.state_hp(
                effects.whole("attributes.hp.max", stored["max"].number()), stored["formula"].text
            )
            return
        creature.take_rolls(
            sum(gain for it in self._classes for gain in self._gains(it, it is self._classes[0]))
        )
        creature.add(Bonus(To.HP, effects.whole("attributes.hp.bonuses.level"), Unit.LEVEL))
        creature.add(*effects.bonuses(To.HP, "attributes.hp.bonuses.overall"))
        paths = {f"attributes.hp.bonuses.{name}" for name in ("level", "overall")}
        if self._build.has("draconic resilience") and not paths & effects.worked_in:
            levels = int(effects.references.get("classes.sorcerer.levels", 0))
            if not self._count_once("attributes.hp.bonuses.overall", Bonus(To.HP, levels)):
                self._count_once("attributes.hp.bonuses.level", Bonus(To.HP, 1, Unit.LEVEL))
        creature.add(effects.shift(To.HP, "attributes.hp.max", creature.figures.hp()))

    def _gains(self, item: Node, first: bool) -> list[int]:
        """Return what each level of a class rolled or took."""
        system = system_of(item)
        written = system["hd.denomination"].word or system["hitDice"].word
        if not re.fullmatch("d[0-9]{1,2}", written):
            raise Refusal(f"It has no maximum hit points, and its class {item['name'].word} has no hit die.")
        die = int(written[1:])
        usual = {"max": die, "avg": die // 2 + 1}
        taken = next((a["value"] for a in system["advancement"] if a["type"].text == "HitPoints"), Node(None))
        gains = []
        for level in range(1, system["levels"].number(1) + 1):
            gain = taken[str(level)]
            if not gain.given:
                self._notes.append("Some levels have no hit points recorded, and take the fixed amount.")
            fixed = usual["max" if first and level == 1 else "avg"]
            gains.append(usual.get(gain.word) or gain.number(fixed))
        return gains

    def _count_once(self, path: str, gift: Bonus) -> bool:
        """Take out what a class feature gives, if its player has typed that into a bonus instead."""
        typed = self._effects.worked_out(self._system[path].text) or 0
        if is_typed := typed >= gift.amount and path not in self._effects.worked_in:
            self._creature.add(replace(gift, amount=-gift.amount))
        return is_typed

    def _saves(self) -> None:
        creature, effects = self._creature, self._effects
        times = {ability: self._times(f"{path}.proficient") for ability, path in _ABILITIES.items()}
        # Foundry marks those of the starting class, and may not know of any that come later.
        first = CLASSES.get(self._build.classes[0].name) if self._build.classes else None
        marked = first.saves if first and any(times.values()) else ()
        for ability, path in _ABILITIES.items():
            if times[ability] or ability in marked:
                creature.train_save(ability, times[ability])
            self._roll(save_of(ability), f"{path}.bonuses.save", f"{path}.save")
        shared = list(effects.bonuses(To.SAVES, "bonuses.abilities.save"))
        creature.add(*shared)
        if self._build.has("aura of protection") and any(bonus.of is Ability.CHA for bonus in shared):
            creature.add(Bonus(To.SAVES, -1, Ability.CHA))
        elif self._build.has("aura of protection"):
            self._count_once(
                "bonuses.abilities.save", Bonus(To.SAVES, max(1, creature.figures.modifiers[Ability.CHA]))
            )

    def _skills(self) -> None:
        creature, effects = self._creature, self._effects
        creature.add(*effects.bonuses(To.CHECKS, "bonuses.abilities.check"))
        creature.add(*effects.bonuses(To.SKILLS, "bonuses.abilities.skill"))
        for ability, path in _ABILITIES.items():
            self._roll(checks_of(ability), f"{path}.bonuses.check", f"{path}.check")
        for key, skill in _SKILLS.items():
            rests_on = ABILITY_WORDS.get(effects.text(f"skills.{key}.ability"), ability_of(skill))
            creature.train(skill, rests_on, self._times(f"skills.{key}.value"))
            self._roll(skill, f"skills.{key}.bonuses.check", f"skills.{key}")
        others = [key for key, it in self._system["skills"].items() if key not in _SKILLS and it["value"]]
        if others:
            self._notes.append(f"Skills that the file does not name are left out: {', '.join(others[:9])}.")
        creature.train(INITIATIVE, ABILITY_WORDS.get(effects.text("attributes.init.ability"), Ability.DEX), 0)
        self._roll(INITIATIVE, "attributes.init.bonus", "attributes.init")
        if effects.flag("initiativeAlert"):
            creature.add(Bonus(INITIATIVE, of=Unit.PROFICIENCY) if self._is_2024 else Bonus(INITIATIVE, 5))

    def _roll(self, figure: str, bonus: str, roll: str) -> None:
        """Take a roll's bonuses and its advantage, from their paths."""
        for each in self._effects.bonuses(figure, bonus):
            # Foundry adds `@prof` to a proficiency, where a sheet would count only the greater.
            held = self._build.training.get(figure, 0) if each.of is Unit.PROFICIENCY else 0
            self._creature.add(replace(each, amount=each.amount + held))
        mode = self._effects.whole(f"{roll}.roll.mode")
        if mode > 0 or (figure == INITIATIVE and self._effects.flag("initiativeAdv")):
            self._creature.add(Bonus(figure, of=Unit.ADVANTAGE))
        elif mode < 0:
            self._creature.note_disadvantage(figure)

    def _features(self) -> None:
        creature, system = self._creature, self._system
        size = self._effects.text("traits.size").lower()
        types = [system_of(race)["type"].word for race in self._items("race")]
        creature.set_kind(_SIZES.get(size, size), types[0] if types else system["details.type"].word)
        feats = {
            item["name"].word: _description(item) for item in (*self._items("feat"), *self._items("weapon"))
        }
        if favored := [name for name in feats if name.startswith("favored enemy")]:
            creature.take_favored_enemies(" ".join(favored))
        creature.take_traits(feats, self._slots(feats.get("spellcasting", "")) if creature.monster else None)
        creature.take_spells([spell["name"].word for spell in self._items("spell")])
        creature.add_features(
            *(it for flag, features in _FLAGS.items() if self._effects.flag(flag) for it in features)
        )

    def _slots(self, spellcasting: str) -> dict[int, int]:
        """New versions work the most out from a caster level, and store only how many are left."""
        creature, spells = self._creature, self._system["spells"]

        def stored(key: str) -> dict[int, int]:
            return {level: spells[f"spell{level}.{key}"].number(0) for level in range(1, 10)}

        most = next((slots for slots in map(stored, ("override", "max")) if any(slots.values())), None)
        slots = slots_in(spellcasting) or most
        if not slots and any(stored("value").values()):
            creature.notes.append("The file has only the spell slots that are left, and those are taken.")
        return slots or stored("value")

    def _times(self, path: str) -> float:
        """Return how many times the proficiency bonus counts."""
        stored = self._system[path]
        return self._effects.number(
            path, float(stored.value) if isinstance(stored.value, bool) else stored.amount(0)
        )

    def _items(self, kind: str) -> list[Node]:
        return [item for item in self._actor["items"] if item["type"].word == kind]
