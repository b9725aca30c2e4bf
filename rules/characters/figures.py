"""Works out a sheet's figures from a character's sources."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rules.characters.armor import Armor, Kind, natural
from rules.characters.bonuses import SHARES, Bonus, To, Unit, checks_of, save_of
from rules.characters.classes import CHA, CLASSES, CON, DEX, STR, WIS, Rules
from rules.characters.features import subject
from rules.characters.typed import INITIATIVE
from rules.knacks import NO_KNACK, Knack
from rules.sheet import FIFTH_EDITION_SKILLS, Ability, Sheet, ability_of, roll_key, saves_named, skill_key

if TYPE_CHECKING:
    from rules.characters.build import Build

_UNARMORED_DEFENSE = {"barbarian": CON, "monk": WIS}
#: For a creature with neither a class nor hit dice, and the hit die of a homemade class.
_PLAIN_HP, _PLAIN_DIE = 10, 8
#: The level from which a monk is proficient in every saving throw.
_EVERY_SAVE = 14


class Figures:
    """Each method gives what the sources come to. `sheet` puts the fixed numbers over them."""

    def __init__(self, build: "Build") -> None:
        self._build, self._is_2024 = build, build.rules is Rules.OF_2024
        self._features, self._scores = build.all_features(), build.scores()
        self._has = set(map(subject, self._features))
        self._saves = {save for feature in self._features for save in saves_named(feature)}
        self._training = {skill_key(name): training for name, training in build.training.items()}
        self.modifiers = {ability: score // 2 - 5 for ability, score in self._scores.items()}
        self._bonuses: defaultdict[str, list[Bonus]] = defaultdict(list)
        self._advantages: set[str] = set()
        for bonus in (*build.bonuses, *self._of_features()):
            if bonus.of is Unit.ADVANTAGE:
                self._advantages.add(skill_key(bonus.to))
            else:
                self._bonuses[skill_key(bonus.to)].append(bonus)
        self.proficiency = self._usual_proficiency = 2 + (build.level - 1) // 4
        self.proficiency = max(1, self.proficiency + self._added(To.PROFICIENCY))

    def sheet(self) -> Sheet:
        build, modifiers = self._build, self.modifiers
        checks = {it: added for it in Ability if (added := self._added(To.CHECKS, checks_of(it)))}
        named = {skill_key(name): name for name in reversed(build.named_skills())}
        skills = {name: self.skill(name) for name in reversed(named.values())}
        for name in (*FIFTH_EDITION_SKILLS, INITIATIVE):
            ability = rests_on(name) or DEX
            if skill_key(name) not in named and (self.skill(name) != modifiers[ability] or ability in checks):
                skills[name] = self.skill(name)
        return Sheet(
            build.name,
            **{ability.value: score for ability, score in self._scores.items()},
            level=build.level,
            ac=self.ac() if build.ac is None else build.ac,
            hp=self.hp() if build.hp is None else build.hp,
            size=build.size,
            features=self._features,
            skills=skills | build.skills,
            memories=build.memories,
            portrait=build.portrait,
            classes=build.classes,
            training=dict(build.training),
            saves={it.value: self.save(it) for it in Ability if self._to(To.SAVES, save_of(it))}
            | build.saves,
            checks={ability.value: added for ability, added in checks.items()},
            knacks={roll_key(roll): knack for roll, knack in self._knacks() if knack != NO_KNACK},
            added_proficiency=self.proficiency - self._usual_proficiency,
        )

    def ac(self) -> int:
        """Return the best way to an AC, with a shield and bonuses."""
        worn, own, shields = (
            [armor.worth(self.modifiers) for armor in self._build.armor if armor.kind is kind]
            for kind in Kind
        )
        unarmored = (armor.worth(self.modifiers) for armor in self._unarmored(bool(shields)))
        best = max(worn) + self._added(To.AC_IN_ARMOR) if worn else max(unarmored)
        return max(1, max([best, *own]) + max(shields, default=0) + self._added(To.AC))

    def hp(self) -> int:
        """Return the whole hit die at first level, and its average, rounded up, at each later one."""
        build, constitution, total = self._build, self.modifiers[CON], _PLAIN_HP
        if build.classes:
            dice = [CLASSES[it.name].hit_die if it.name in CLASSES else _PLAIN_DIE for it in build.classes]
            first, *later = (
                die for die, it in zip(dice, build.classes, strict=True) for _ in range(it.levels)
            )
            total = sum(max(1, gain + constitution) for gain in (first, *(die // 2 + 1 for die in later)))
        elif own := build.hit_dice:
            total = own.count * (own.sides + 1) // 2 + own.count * constitution
        return max(1, total + self._added(To.HP))

    def save(self, ability: Ability) -> int:
        return self.modifiers[ability] + self._added(To.SAVES, save_of(ability), times=ability in self._saves)

    def skill(self, name: str) -> int:
        """Return the bonus of a skill, or of initiative. A homemade skill has only its own bonuses."""
        ability = rests_on(name)
        if ability is None:
            return self._added(name)
        times = self._training.get(skill_key(name), 0)
        return self.modifiers[ability] + self._added(*_figures_of(name), times=times)

    def death_save(self) -> tuple[int, Knack]:
        """Return its bonus and its knack. A paladin's own aura is down while they are unconscious."""
        is_monk = any(it.name == "monk" and it.levels >= _EVERY_SAVE for it in self._build.classes)
        aura = self._aura() if "aura of protection" in self._has else 0
        return self._added(To.SAVES, times=is_monk) - aura, Knack(self._has_advantage(To.SAVES))

    def worth(self, bonus: Bonus) -> int:
        if isinstance(bonus.of, Ability):
            return bonus.amount * self.modifiers[bonus.of]
        whole = self.proficiency
        units = {Unit.LEVEL: self._build.level, Unit.PROFICIENCY: whole}
        units |= {Unit.POINT: 1, Unit.HALF: whole // 2, Unit.HALF_UP: (whole + 1) // 2}
        return bonus.amount * units[bonus.of]

    def _to(self, *figures: str) -> list[Bonus]:
        return [bonus for figure in figures for bonus in self._bonuses.get(skill_key(figure), ())]

    def _added(self, *figures: str, times: int = 0) -> int:
        """Return the bonuses to these figures, for one that counts the proficiency bonus so many times."""
        bonuses = self._to(*figures)
        share = max([times * self.proficiency, *(self.worth(it) for it in bonuses if it.of in SHARES)])
        return share + sum(self.worth(it) for it in bonuses if it.of not in SHARES)

    def _has_advantage(self, *figures: str) -> bool:
        return bool(self._advantages) and not self._advantages.isdisjoint(map(skill_key, figures))

    def _aura(self) -> int:
        return max(1, self.modifiers[CHA])

    def _of_features(self) -> Iterator[Bonus]:
        has = self._has
        if "aura of protection" in has:
            yield Bonus(To.SAVES, self._aura())
        if "jack of all trades" in has:
            yield Bonus(To.SKILLS if self._is_2024 else To.CHECKS, of=Unit.HALF)
        if "remarkable athlete" in has and not self._is_2024:
            yield from (Bonus(checks_of(ability), of=Unit.HALF_UP) for ability in (STR, DEX, CON))
        if "draconic resilience" in has:
            yield Bonus(To.HP, sum(taken.levels for taken in self._build.classes if taken.name == "sorcerer"))
        if "remarkable athlete" in has and self._is_2024:
            yield from (Bonus(name, of=Unit.ADVANTAGE) for name in ("athletics", INITIATIVE))
        if "feral instinct" in has:
            yield Bonus(INITIATIVE, of=Unit.ADVANTAGE)
        # In 2014 Danger Sense is only against what can be seen, which no roll here says.
        if "danger sense" in has and self._is_2024:
            yield Bonus(save_of(DEX), of=Unit.ADVANTAGE)
        if "alert" in has:
            yield Bonus(INITIATIVE, of=Unit.PROFICIENCY) if self._is_2024 else Bonus(INITIATIVE, 5)
        for feature, points in (("tough", 2), ("dwarven toughness", 1)):
            if feature in has:
                yield Bonus(To.HP, points, Unit.LEVEL)
        if "defense" in has:
            yield Bonus(To.AC_IN_ARMOR)
        for order, skill in (("thaumaturge", "religion"), ("magician", "nature")):
            if order in has:
                yield from (Bonus(name, max(1, self.modifiers[WIS])) for name in ("arcana", skill))

    def _unarmored(self, has_shield: bool) -> Iterator[Armor]:
        yield natural(10, DEX)
        if "draconic resilience" in self._has:
            yield natural(10, DEX, CHA) if self._is_2024 else natural(13, DEX)
        if "unarmored defense" in self._has:
            ways = [
                _UNARMORED_DEFENSE[it.name] for it in self._build.classes if it.name in _UNARMORED_DEFENSE
            ]
            # In 2014 only the first class to give it does. A monk's is lost with a shield.
            ways = ways if self._is_2024 else ways[:1]
            yield from (natural(10, DEX, ability) for ability in ways if not (ability is WIS and has_shield))

    def _knacks(self) -> Iterator[tuple[str, Knack]]:
        has, is_2024 = self._has, self._is_2024
        might = self._scores[STR] if "indomitable might" in has else None
        for ability in Ability:
            least = might if ability is STR else None
            yield ability, Knack(self._has_advantage(To.CHECKS, checks_of(ability)), 1, least)
            save = save_of(ability)
            yield save, Knack(self._has_advantage(To.SAVES, save), 1, least if is_2024 else None)
        for name in dict.fromkeys([*self._build.named_skills(), *FIFTH_EDITION_SKILLS, INITIATIVE]):
            is_proficient = skill_key(name) in self._training or Unit.PROFICIENCY in (
                it.of for it in self._to(name)
            )
            is_reliable = "reliable talent" in has and is_proficient and not (is_2024 and name == INITIATIVE)
            least_total = might if ability_of(name) is STR else None
            yield name, Knack(self._has_advantage(*_figures_of(name)), 10 if is_reliable else 1, least_total)


def rests_on(skill: str) -> Ability | None:
    """Return the ability of a skill, or of initiative. A homemade skill has none."""
    return DEX if skill == INITIATIVE else ability_of(skill)


def _figures_of(skill: str) -> tuple[str, ...]:
    """Return all whose bonuses reach a skill, or initiative."""
    if skill == INITIATIVE:
        return skill, To.CHECKS, checks_of(DEX)
    ability = ability_of(skill)
    return (skill, To.CHECKS, checks_of(ability), To.SKILLS) if ability else (skill,)
