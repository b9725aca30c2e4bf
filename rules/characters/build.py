"""A D&D character as it is stored: its sources, and the numbers that its owner has fixed."""

from dataclasses import dataclass, field, replace

from rules.characters.armor import Armor, read_armor
from rules.characters.bonuses import FIGURES, SHARES, Bonus
from rules.characters.classes import CON, DEX, STR, WIS, Rules, class_features, class_of
from rules.characters.features import subject
from rules.characters.figures import Figures
from rules.refusal import Refusal
from rules.sheet import Ability, ClassLevels, Scored, Sheet, Size, Training, saves_named

_MOST_LISTED = 40
#: Each adds 4 to two scores.
_CAPSTONES = {"primal champion": (STR, CON), "body and mind": (DEX, WIS)}
#: The features that `Build.sheet` turns into figures, and which so reach every game.
WORKED_IN = frozenset({
    *_CAPSTONES, "unarmored defense", "draconic resilience", "defense", "aura of protection", "thaumaturge",
    "magician", "jack of all trades", "remarkable athlete", "reliable talent", "indomitable might",
    "feral instinct", "alert", "tough", "dwarven toughness",
})  # fmt: skip


@dataclass(frozen=True, slots=True)
class HitDice:
    """Those of a creature with no class."""

    count: int
    sides: int

    def __str__(self) -> str:
        return f"{self.count}d{self.sides}"


@dataclass(slots=True)
class Build(Scored):
    """`sheet` works out the figures. The scores here leave out a feature such as Primal Champion."""

    #: These two, `skills` and `saves` are the fixed numbers.
    ac: int | None = None
    hp: int | None = None
    size: Size = Size.MEDIUM
    #: Those that no class gives, or that win over a class's. A proficiency in a save is `con saves`.
    features: tuple[str, ...] = ()
    #: By name, initiative among them.
    skills: dict[str, int] = field(default_factory=dict)
    memories: tuple[str, ...] = ()
    portrait: str = ""
    #: The starting class first. Their levels come to `level`.
    classes: tuple[ClassLevels, ...] = ()
    training: dict[str, Training] = field(default_factory=dict)
    #: By the ability's full name.
    saves: dict[str, int] = field(default_factory=dict)
    #: Class features that it does without.
    declined: tuple[str, ...] = ()
    rules: Rules = Rules.OF_2014
    armor: tuple[Armor, ...] = ()
    bonuses: tuple[Bonus, ...] = ()
    hit_dice: HitDice | None = None
    #: How many of its classes' score increases it has taken, as scores or as feats.
    increases: int = 0

    def sheet(self) -> Sheet:
        return Figures(self).sheet()

    def freed(self) -> "Build":
        """Return it with no number fixed."""
        return replace(self, ac=None, hp=None, skills={}, saves={})

    def has(self, feature: str) -> bool:
        return feature in map(subject, self.all_features())

    def class_features(self) -> tuple[str, ...]:
        return class_features(self.classes, self.rules, self.charisma // 2 - 5)

    def granted(self) -> list[str]:
        """Return the class features that are neither declined nor outdone by its own."""
        settled = {subject(feature) for feature in (*self.features, *self.declined)}
        saves = {save for feature in self.features for save in saves_named(feature)}
        return [
            it for it in self.class_features() if subject(it) not in settled and not saves_named(it) & saves
        ]

    def all_features(self) -> tuple[str, ...]:
        return (*self.features, *self.granted())

    def named_skills(self) -> list[str]:
        """Return the skills that it has a number, a proficiency or a bonus for."""
        with_bonus = (bonus.to for bonus in self.bonuses if bonus.to not in FIGURES)
        return list(dict.fromkeys([*self.skills, *self.training, *with_bonus]))

    def starting_armor(self) -> tuple[Armor, ...]:
        first = class_of(self.classes[0], self.rules) if self.classes else None
        return read_armor(first.armor) if first else ()

    def increases_due(self) -> int:
        known = ((class_of(taken, self.rules), taken.levels) for taken in self.classes)
        return sum(at <= levels for it, levels in known if it for at in it.increases)

    def scores(self) -> dict[Ability, int]:
        scores: dict[Ability, int] = {ability: getattr(self, ability.value) for ability in Ability}
        for ability in self._raised():
            scores[ability] = max(scores[ability], min(scores[ability] + 4, self._highest))
        return scores

    def set_score(self, ability: Ability, score: int) -> None:
        """Make a score come to this, with the features that it has now."""
        if self.scores()[ability] != score:
            setattr(self, ability.value, score - 4 * (ability in self._raised() and score <= self._highest))

    def in_order(self, classes: tuple[ClassLevels, ...]) -> tuple[ClassLevels, ...]:
        """Return these classes with the one that it started in first, if that is among them."""
        started = self.classes[0].name if self.classes else ""
        return tuple(sorted(classes, key=lambda taken: taken.name != started))

    def settle_levels(self) -> None:
        """Have a single class follow `level`, and refuse several that do not come to it."""
        Sheet(self.name, level=self.level).check()
        if len(self.classes) == 1:
            self.classes = (replace(self.classes[0], levels=self.level),)
        total = sum(taken.levels for taken in self.classes)
        if self.classes and total != self.level:
            raise Refusal(
                f"The classes ({', '.join(map(str, self.classes))}) come to level {total}, not {self.level}. "
                "Give each one’s level in class, and the level follows."
            )

    def check(self) -> None:
        """Refuse what no character could be."""
        self.check_lists()
        odd = [str(it) for it in self.armor if not (0 <= it.base <= 50 and 0 <= (it.most or 0) <= 50)]
        odd += [
            str(it) for it in self.bonuses if abs(it.amount) > 9999 or (it.of in SHARES and it.amount < 0)
        ]
        odd += [f"{name} {it:+d}" for name, it in (self.skills | self.saves).items() if abs(it) > 999]
        if odd:
            raise Refusal(f"“{odd[0]}” is out of range.")
        self.sheet().check()

    def check_lists(self) -> None:
        if max(map(len, (self.features, self.named_skills(), self.bonuses, self.armor))) > _MOST_LISTED:
            raise Refusal(
                f"A sheet can list {_MOST_LISTED} each of features, skills, bonuses and armor at most."
            )

    def _raised(self) -> set[Ability]:
        return {it for feature in self.all_features() for it in _CAPSTONES.get(subject(feature), ())}

    @property
    def _highest(self) -> int:
        return 25 if self.rules is Rules.OF_2024 else 24
