"""What can be rolled, on which kind of sheet, and what the sheet adds."""

from collections.abc import Iterable

from bot.services.characters.roster import Profile
from bot.services.characters.sheets import load
from bot.sheet_kinds import DND, FREAK_FEST, TITLES
from bot.store.characters import CharacterRow
from rules import sheet as dnd
from rules.characters.build import Build
from rules.entries import Sum, Term
from rules.freakfest import checks as freak_fest
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character
from rules.freakfest.effects import effects_of
from rules.names import find, fold, listing, pick
from rules.refusal import Refusal
from rules.table import Table

_SAVES = tuple(f"{ability} save" for ability in dnd.Ability)
_DND_ROLLS = (*dnd.STATS, *_SAVES, "initiative")
_FREAK_FEST_ONLY = set(freak_fest.ROLLS) - set(_DND_ROLLS)


def on_offer(rows: Iterable[CharacterRow]) -> list[str]:
    """The games' own rolls, and the homemade skills of these sheets."""
    sheets = (load(row) for row in rows if row.kind == DND)
    homemade = (name for sheet in sheets if isinstance(sheet, Build) for name in sheet.named_skills())
    named: dict[str, str] = {}
    for name in (*freak_fest.ROLLS, *_DND_ROLLS, *homemade):
        named.setdefault(fold(name), name)
    return list(named.values())


def read(typed: str, rows: Iterable[CharacterRow]) -> str:
    """A roll's whole name."""
    if len(saves := dnd.saves_named(typed)) == 1:
        return f"{next(iter(saves))} save"
    is_usual = fold(typed) in map(fold, on_offer(()))
    names = [name for name in on_offer(() if is_usual else rows) if name not in _SAVES]
    exact = next((name for name in names if fold(name) == fold(typed)), None)
    ability = find(typed, dnd.Ability) if len(fold(typed)) > 2 else None
    name = exact or (str(ability) if ability else pick(typed, names, "stat, skill or save"))
    return name if name in _DND_ROLLS else freak_fest.ROLLS.get(name, name)


def kinds_with(stat: str) -> set[str]:
    if stat in _FREAK_FEST_ONLY:
        return {FREAK_FEST}
    return {DND, FREAK_FEST} if stat in freak_fest.ROLLS else {DND}


def lacking(row: CharacterRow, stat: str) -> Refusal:
    advice = "Name an ability, a skill or a save."
    if row.kind == FREAK_FEST:
        advice = f"Its rolls are {listing(freak_fest.ROLLS)}."
    return Refusal(f"{row.name} has a {TITLES[row.kind]} sheet, which has no {stat}. {advice}")


def roll(profile: Profile, stat: str, name: str, table: Table) -> Sum:
    """Roll the d20, with all that the sheet adds and bends."""
    if isinstance(profile.sheet, Character):
        return freak_fest.d20_of(profile.sheet, stat, Catalog.of(profile.world)).roll(name, table)
    sheet = profile.sheet.sheet()
    # Someone else's homemade skill adds nothing, and must not be taken for another that begins alike.
    term = sheet.stat(stat) if stat in _DND_ROLLS else Term(sheet.skill(stat), stat.title())
    return sheet.knack(stat).d20(table, name, term)


def has_reroll(profile: Profile) -> bool:
    if not isinstance(sheet := profile.sheet, Character):
        return False
    return bool(effects_of(sheet, Catalog.of(profile.world)).rerolls(sheet.rerolled_on(profile.world)))


def excuse(profile: Profile) -> str:
    """Why they cannot roll, if so."""
    sheet = profile.sheet
    if profile.approval and not profile.row.approved:
        return "not yet approved"
    return sheet.state.lower() if isinstance(sheet, Character) and sheet.health <= 0 else ""
