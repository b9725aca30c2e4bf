"""Finding, showing, choosing and deleting stored characters."""

from dataclasses import dataclass, replace
from itertools import filterfalse

from bot.referee import sheet_record
from bot.referee.audience import Visibility
from bot.referee.availability import is_approved, require_free
from bot.referee.loaded_match import LoadedMatch
from bot.referee.transaction import Transaction
from bot.services.characters.known import as_known
from bot.services.characters.sheets import load, parse
from bot.services.whereabouts import sites
from bot.sheet_kinds import DND, FREAK_FEST, TITLES, AnySheet
from bot.store import characters, matches, results
from bot.store.characters import CharacterRow
from bot.store.database import each
from rules import codec
from rules.board import MODERATOR
from rules.characters.build import WORKED_IN, Build
from rules.characters.features import subject
from rules.characters.figures import Figures
from rules.characters.typed import skill_warning
from rules.dice.knacks import Stat
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character
from rules.freakfest.limits import STATS
from rules.game import World
from rules.names import find, fold, listing, pick, suggest
from rules.refusal import Refusal
from rules.registry import GAMES
from rules.sheet import ABILITY_WORDS, SKILLS, Ability, Sheet, saves_named

#: The sheets of more characters than this may as well have the whole catalog read for them.
_FEW = 100
#: The fields of a Freak Fest sheet that are its owner's to show.
_OWNERS = (*STATS, "class_name", "disadvantage", "ranks", "portrait", "inventory", "coins")


@dataclass(frozen=True, slots=True)
class Profile:
    """A character as it stands just now, with what is needed to show it."""

    row: CharacterRow
    sheet: AnySheet
    world: World
    #: Whether the server asks for approval.
    approval: bool
    #: The channel of the encounter that holds it.
    held_in: int | None = None
    #: Whether its gear and coins are shown.
    has_belongings: bool = True


async def owned_by(tx: Transaction, owner_id: int | None, kind: str | None = None) -> list[CharacterRow]:
    """One player's characters or, with None, everyone's. Only moderators see other people's."""
    if owner_id != tx.caller.user_id:
        tx.require_moderator()
    return await characters.find(tx.connection, tx.guild_id, owner_id=owner_id, kind=kind)


async def named(
    tx: Transaction, typed: str | None, kind: str | None = None, owner_id: int | None = None
) -> list[CharacterRow]:
    """The sheets of one name, one of each kind at most; with no name, the active ones.

    They are the caller's, unless another owner is given.
    """
    rows = await owned_by(tx, owner_id or tx.caller.user_id, kind)
    if not rows:
        who = "You have" if owner_id in (None, tx.caller.user_id) else "That player has"
        makers = {DND: "/character create", FREAK_FEST: "/freakfest sheet"}
        maker = makers[kind] if kind else " or ".join(makers.values())
        what = f"{TITLES[kind]} character" if kind else "character"
        raise Refusal(f"{who} no {what} yet. {maker} makes one.")
    if typed:
        return called(typed, rows)
    if active := [row for row in rows if row.active]:
        return active
    raise Refusal("No character is active. Name one, or choose one with /character use.")


async def on_show(
    tx: Transaction, owner_id: int | None, moderates: bool, kind: str | None = None
) -> list[CharacterRow]:
    """Another player's sheets as anyone may see them, with nothing that waits for approval.

    A moderator's sheets may be NPCs with hidden numbers, so only those that they have played are on show.
    """
    rows = await characters.find(tx.connection, tx.guild_id, owner_id=owner_id, kind=kind)
    if moderates and owner_id:
        played = await results.characters_of(tx.connection, owner_id)
        rows = [row for row in rows if row.id in played or row.kind == FREAK_FEST]
    approved = (row for row in rows if is_approved(tx, row) and not row.npc)
    return [replace(row, proposed=None) if row.proposed else row for row in approved]


async def known_by_name(tx: Transaction, kind: str | None = None) -> list[CharacterRow]:
    """Other players' sheets that a name is enough to find: Freak Fest's, whose names are unique."""
    if kind not in (None, FREAK_FEST):
        return []
    rows = await (owned_by(tx, None, FREAK_FEST) if tx.is_moderator else on_show(tx, None, False, FREAK_FEST))
    return [row for row in rows if row.owner_id != tx.caller.user_id]


async def shown_by_name(tx: Transaction, typed: str, kind: str | None) -> list[CharacterRow]:
    """Return the caller's own or another's. A whole name beats part of one, and their own come first."""
    own, others = await owned_by(tx, tx.caller.user_id, kind), await known_by_name(tx, kind)
    everyone = list(dict.fromkeys(row.name for row in (*own, *others)))
    whole = [row.name for row in (*own, *others) if row.name_key == fold(typed)]
    name = whole[0] if whole else find(typed, {row.name for row in own}) or find(typed, everyone)
    if name is None:
        advice = [suggest(typed, everyone), "For another player’s D&D sheet, give the option player too."]
        raise Refusal(f"There is no character “{typed[:60]}” to choose. {' '.join(filter(None, advice))}")
    return [row for row in own if row.name_key == fold(name)] or called(name, others)


async def as_shown(tx: Transaction, rows: list[CharacterRow], *, public: bool) -> list[Profile]:
    """Return sheets as the caller, or their whole channel, may see them. Owners can show more."""
    if not public and (tx.is_moderator or all(row.owner_id == tx.caller.user_id for row in rows)):
        return await profiles(tx, rows)
    sight, shown = tx.channel_sight if public else tx.sight, []
    for row in rows:
        is_own = row.owner_id == tx.caller.user_id
        (known,) = await profiles(tx, [row], sight)
        profile = _with_belongings(known, await profile_of(tx, row)) if is_own else known
        if isinstance(sheet := profile.sheet, Character):
            secret = {fold(entry.name) for entry in Catalog.of(profile.world) if entry.secret}
            sheet.inventory = [gear for gear in sheet.inventory if is_own and fold(gear.name) not in secret]
            sheet.ranks = tuple(rank for rank in sheet.ranks if fold(rank) not in secret)
            sheet.class_name = "" if fold(sheet.class_name) in secret else sheet.class_name
        # An edit that waits could name a secret.
        row = replace(row, proposed=None) if row.approved else row
        shown.append(replace(profile, row=row, has_belongings=is_own))
    return shown


def _with_belongings(known: Profile, whole: Profile) -> Profile:
    """An owner who posts a sheet shows what it is and has, but no wound or condition that came in private."""
    if isinstance(told := known.sheet, Character) and isinstance(sheet := whole.sheet, Character):
        known = replace(known, sheet=replace(told, **{name: getattr(sheet, name) for name in _OWNERS}))
        return replace(known, world=whole.world)
    return replace(whole, held_in=known.held_in)


def called(typed: str, rows: list[CharacterRow]) -> list[CharacterRow]:
    key = fold(pick(typed, {row.name_key: row.name for row in rows}.values(), "character"))
    return [row for row in rows if row.name_key == key]


def only(rows: list[CharacterRow]) -> CharacterRow:
    if len(rows) > 1:
        both = (f"the {TITLES[row.kind]} sheet {row.name}" for row in rows)
        raise Refusal(f"That could be {listing(both, 'or')}. Say which with the option kind.")
    return rows[0]


async def by_id(tx: Transaction, character_id: int) -> CharacterRow:
    rows = await characters.find(tx.connection, tx.guild_id, ids=[character_id])
    if not rows:
        raise Refusal("That character has been deleted.")
    if rows[0].owner_id != tx.caller.user_id:
        tx.require_moderator()
    return rows[0]


async def profile_of(tx: Transaction, row: CharacterRow) -> Profile:
    return (await profiles(tx, [row]))[0]


async def profiles(
    tx: Transaction, rows: list[CharacterRow], sight: Visibility | None = None
) -> list[Profile]:
    """Return characters as they stand, in any encounter that has them, or as far as `sight` knows that."""
    held = await matches.by_ids(tx.connection, tx.guild_id, {row.held_by for row in rows if row.held_by})
    held = [it for it in held if sight is None or sight.sees(it.row.channel_id, it.row.audience)]
    known = await as_known(tx, rows, sight) if sight else rows
    by_id, world = {row.id: row for row in known}, await tx.world(())

    def in_encounter(stored: matches.Stored) -> dict[int, tuple[str, int]]:
        loaded, found = LoadedMatch.of(stored), {}
        seated = {seat.name for seat in loaded.board(MODERATOR).seats}
        for seat in loaded.match.seats:
            if (row := by_id.get(seat.character_id or 0)) and row.held_by == loaded.row.id:
                now = row.sheet
                if seat.name in seated:
                    now = loaded.game.carry(loaded.progress.state, seat.name, now, world)
                found[row.id] = now, loaded.row.channel_id
        return found

    def with_place(row: CharacterRow) -> tuple[AnySheet, int | None]:
        sheet, channel_id = live.get(row.id, (by_id[row.id].sheet, None))
        return parse(row.kind, sheet), channel_id

    live = {id_: it for found in await each(in_encounter, held, few=2) for id_, it in found.items()}
    sheets = await each(with_place, rows)
    names = (name for sheet, _ in sheets if isinstance(sheet, Character) for name in sheet.entry_names)
    world = await tx.world(names if len(rows) <= _FEW else None)
    approval = tx.settings.approval
    placed = [(row, sheet, world, approval, at) for row, (sheet, at) in zip(rows, sheets, strict=True)]
    return await each(lambda it: Profile(*it), placed)


async def as_they_stand(tx: Transaction, rows: list[CharacterRow]) -> list[CharacterRow]:
    """Return the rows, with the sheet that each of those in an encounter has there."""
    live = {it.row.id: it.sheet for it in await profiles(tx, [row for row in rows if row.held_by])}
    return await each(lambda it: replace(it, sheet=codec.dump(live[it.id])) if it.id in live else it, rows)


def sheet_warnings(sheet: AnySheet) -> list[str]:
    """What a player may not have meant: unread features and skills, or D&D scores for Freak Fest's stats."""
    if not isinstance(sheet, Build):
        like_scores = min(sheet.strength, sheet.dexterity, sheet.intelligence) >= 8
        warning = f"These are not D&D scores: Strength {sheet.strength} adds all {sheet.strength} to a roll."
        return [warning] if like_scores else []
    warnings, unread = [], []
    for feature in filterfalse(saves_named, sheet.features):
        alone = Sheet(sheet.name, level=sheet.level, features=(feature,))
        try:
            if subject(feature) not in WORKED_IN and not any(game.features(alone) for game in GAMES.values()):
                unread.append(f"“{feature}”")
        except Refusal as garbled:
            warnings.append(str(garbled))
    if unread:
        warnings.append(
            f"No game reads {', '.join(unread)}. That has no effect; /help lists the features. "
            "If it adds to a figure, give that in bonuses, such as: ac +1, initiative advantage."
        )
    return [*warnings, *filter(None, map(skill_warning, sheet.named_skills()))]


def require_deletable(tx: Transaction, row: CharacterRow) -> None:
    require_free(row)
    sheet = load(row)
    if isinstance(sheet, Character) and sheet.health <= 0 and not tx.is_moderator:
        raise Refusal(f"{row.name} is {sheet.state.lower()}, so only a moderator can delete the sheet.")


def has_belongings(row: CharacterRow) -> bool:
    """Whether the sheet holds something that its player could not just type again."""
    sheet = load(row)
    if isinstance(sheet, Character):
        return bool(sheet.inventory or sheet.ranks or sheet.coins)
    return bool(sheet.memories)


async def delete(tx: Transaction, row: CharacterRow) -> None:
    require_deletable(tx, row)
    sheet, own = load(row), row.owner_id == tx.caller.user_id
    if not own or (isinstance(sheet, Character) and sheet.health < sheet.base_health):
        health = f", at {sheet.health} health" if isinstance(sheet, Character) else ""
        await tx.audit(f"deletes the character {row.name}{health}", own=own and tx.is_moderator)
    if isinstance(sheet, Character):
        await sites.leave_keys(tx, row.id, sheet)
    await sheet_record.delete(tx, row)
    others = await characters.find(tx.connection, tx.guild_id, owner_id=row.owner_id, kind=row.kind)
    others = [other for other in others if not other.npc]
    if row.active and others:
        successor = max(others, key=lambda other: other.id)
        await characters.activate(tx.connection, successor)
        # Nobody chose it, so it must not displace a later choice of the other kind.
        await characters.change(tx.connection, successor, chosen=row.chosen)


_SAVES = ("save", "saves", "saving", "savingthrow")


async def active_sheet(tx: Transaction) -> CharacterRow | None:
    """Return the character that the caller plays in this channel's match, else the one last chosen."""
    owned = await characters.find(tx.connection, tx.guild_id, owner_id=tx.caller.user_id)
    active = [row for row in owned if row.active]
    loaded = await tx.match_here() if len(owned) > 1 else None
    playing = [row for row in owned if loaded and row.id in loaded.characters_played]
    # Sheets that were stored before choices were counted are tied.
    return max(playing or active, key=lambda row: (row.chosen, row.kind == DND), default=None)


def modifiers(row: CharacterRow) -> dict[str, int]:
    """Return what each name adds to a roll, by folded name.

    Only whole names and the usual abbreviations count, or `1d20 - he ducks` would subtract Heal.
    """
    stored = load(row)
    if isinstance(stored, Character):
        stats = {stat: stored.stat(stat).value for stat in STATS}
        return stats | {name[:3]: value for name, value in stats.items()}
    sheet = stored.sheet()
    names = (*SKILLS, *sheet.skill_bonuses())
    checks = {it: Stat(sheet.modifier(it), sheet.knack(it), sheet.checks.get(it, 0)) for it in Ability}
    saves = {it: Stat(sheet.save(it), sheet.knack(f"{it} save")) for it in Ability}
    death = Stat(*Figures(stored).death_save())
    return {
        "level": sheet.level,
        "prof": sheet.proficiency,
        "proficiency": sheet.proficiency,
        **{fold(f"{taken.name} level"): taken.levels for taken in sheet.classes},
        "concentration": saves[Ability.CON],
        **{f"death{save}": death for save in _SAVES},
        **{fold(skill): Stat(sheet.skill(skill), sheet.knack(skill)) for skill in names},
        **dict.fromkeys(("init", "initiative"), Stat(sheet.initiative, sheet.knack("initiative"))),
        **{word: checks[ability] for word, ability in ABILITY_WORDS.items()},
        **{word + save: saves[ability] for word, ability in ABILITY_WORDS.items() for save in _SAVES},
    }
