"""Vigor, Dueling, Attack and Defense, and the sums that they come from."""

from collections.abc import Sequence

from rules.duel.bout import Bout
from rules.duel.duelist import Condition, Duelist, Statistic
from rules.duel.features import Feature
from rules.duel.kit import Kit, read_kit
from rules.duel.terms import at_least, total
from rules.entries import Term
from rules.sheet import Ability, Sheet

PHYSICAL = (Ability.STR, Ability.DEX, Ability.CON)
MENTAL = (Ability.INT, Ability.WIS, Ability.CHA)
FLINCHING = ("deception", "insight", "intimidation")
HIDING = ("deception", "martial")
READING = ("insight", "martial")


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
    return at_least(1, _ruled(duelist, Statistic.DUELING))


def attack(duelist: Duelist) -> list[Term]:
    return at_least(0, _ruled(duelist, Statistic.ATTACK))


def defense(bout: Bout, duelist: Duelist) -> list[Term]:
    aura = [Term(2, Feature.AURA)] if _in_aura(bout, duelist) else []
    return at_least(0, _ruled(duelist, Statistic.DEFENSE) + aura)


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
    if duelist.has(Feature.AURA):
        return True
    if Condition.DEAFENED in duelist.conditions:
        return False
    for paladin in bout.duelists.values():
        if paladin.has(Feature.AURA) and paladin.standing:
            allies = [ally.name for ally in bout.allies(paladin)]
            allies.sort(key=lambda name: name not in paladin.warded)
            if duelist.name in allies[: aura_reach(paladin)]:
                return True
    return False


def aura_reach(paladin: Duelist) -> int:
    """How many allies the aura covers."""
    return 4 if paladin.kit.features[Feature.AURA] > 10 else 2
