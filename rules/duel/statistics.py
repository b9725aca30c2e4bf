"""Vigor, Dueling, Attack and Defense, and the sums that they come from."""

from collections.abc import Sequence

from rules.characters.features import Feature
from rules.duel.bout import Bout
from rules.duel.duelist import Duelist, Statistic
from rules.duel.kit import Kit, read_kit
from rules.duel.round_state import at_least, total
from rules.entries import Term
from rules.sheet import Ability, Sheet

PHYSICAL = (Ability.STR, Ability.DEX, Ability.CON)
MENTAL = (Ability.INT, Ability.WIS, Ability.CHA)
FLINCHING = ("deception", "insight", "intimidation")
HIDING = ("deception", "martial")
READING = ("insight", "martial")
_AURA_DICE = 2
# Looking up a member of an enum costs as much as a call, and a simulation needs these most.
_DUELING, _ATTACK, _DEFENSE = Statistic
_AURA = Feature.AURA


def new_duelist(bout: Bout, name: str, sheet: Sheet, side: str) -> Duelist:
    kit, full = read_kit(sheet), total(vigor(bout, sheet))
    return Duelist(name, sheet, kit, side, full, full, _from_sheet(sheet, kit), _skills(sheet))


def _from_sheet(sheet: Sheet, kit: Kit) -> dict[Statistic, tuple[Term, ...]]:
    pool = [proficiency(sheet), best_modifier(sheet, PHYSICAL), best_modifier(sheet, MENTAL)]
    offense = []
    if Feature.FIGHTER_EXTRA_ATTACK in kit.features:
        extra = max(kit.features[Feature.FIGHTER_EXTRA_ATTACK], kit.features.get(Feature.EXTRA_ATTACK, 0))
        pool.append(Term(2 * extra, Feature.FIGHTER_EXTRA_ATTACK))
    elif Feature.EXTRA_ATTACK in kit.features:
        offense.append(Term(2 * kit.features[Feature.EXTRA_ATTACK], Feature.EXTRA_ATTACK))
    return {
        Statistic.DUELING: tuple(pool),
        Statistic.ATTACK: tuple(offense),
        Statistic.DEFENSE: (Term(sheet.ac // 4, "armour"),),
    }


def _skills(sheet: Sheet) -> dict[str, Term]:
    skills = {name: Term(sheet.skill(name), name.title()) for name in FLINCHING}
    martial = sheet.trained("martial")
    if martial is None:
        martial = sheet.proficiency + sheet.modifier(Ability.INT)
    return skills | {"martial": Term(martial, "Martial (house rule)")}


def proficiency(sheet: Sheet) -> Term:
    return Term(sheet.proficiency, "proficiency")


def best_modifier(sheet: Sheet, abilities: Sequence[Ability]) -> Term:
    best = max(abilities, key=sheet.score)
    return Term(sheet.modifier(best), best.name)


def vigor(bout: Bout, sheet: Sheet) -> list[Term]:
    if bout.short:
        return at_least(1, [proficiency(sheet), Term(sheet.modifier(Ability.CON), "CON")])
    return [proficiency(sheet), Term(sheet.constitution, "CON score")]


def dueling(duelist: Duelist) -> list[Term]:
    return at_least(1, _ruled(duelist, _DUELING))


def attack(duelist: Duelist) -> list[Term]:
    return at_least(0, _ruled(duelist, _ATTACK))


def defense(bout: Bout, duelist: Duelist) -> list[Term]:
    aura = [Term(_AURA_DICE, _AURA)] if _in_aura(bout, duelist) else []
    return at_least(0, _ruled(duelist, _DEFENSE) + aura)


def counter_pool(duelist: Duelist) -> list[Term]:
    return [proficiency(duelist.sheet), best_modifier(duelist.sheet, PHYSICAL + MENTAL)]


def dueling_count(duelist: Duelist) -> int:
    """The total of `dueling`."""
    return max(1, total(duelist.statistics[_DUELING]) + duelist.ruled.get(_DUELING, 0))


def counts(bout: Bout, duelist: Duelist) -> tuple[int, int, int]:
    """The totals of `dueling`, `attack` and `defense`, for those who need no terms."""
    sheet, ruled = duelist.statistics, duelist.ruled
    return (
        dueling_count(duelist),
        max(0, total(sheet[_ATTACK]) + ruled.get(_ATTACK, 0)),
        max(0, total(sheet[_DEFENSE]) + ruled.get(_DEFENSE, 0) + _AURA_DICE * _in_aura(bout, duelist)),
    )


def statistics(bout: Bout, duelist: Duelist) -> dict[str, list[Term]]:
    return {
        "Vigor": vigor(bout, duelist.sheet),
        "Dueling": dueling(duelist),
        "Attack": attack(duelist) or [Term(0, "base")],
        "Defense": defense(bout, duelist),
    }


def _ruled(duelist: Duelist, statistic: Statistic) -> list[Term]:
    ruled = duelist.ruled.get(statistic)
    return [*duelist.statistics[statistic], *([Term(ruled, "moderator")] if ruled else [])]


def _in_aura(bout: Bout, duelist: Duelist) -> bool:
    for paladin in bout.duelists.values():
        if _AURA not in paladin.kit.features:
            continue
        if paladin.name == duelist.name:
            return True
        if paladin.standing and duelist.hears and paladin.counts_as_ally(duelist):
            allies = [ally.name for ally in bout.allies(paladin)]
            allies.sort(key=lambda name: name not in paladin.warded)
            if duelist.name in allies[: aura_reach(paladin)]:
                return True
    return False


def aura_reach(paladin: Duelist) -> int:
    """How many allies the aura covers."""
    return 4 if paladin.kit.features[Feature.AURA] > 10 else 2
