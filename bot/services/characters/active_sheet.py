"""The sheet that stands behind a roll made outside any match."""

from bot.referee.transaction import Transaction
from bot.services.characters.sheets import load
from bot.sheet_kinds import DND
from bot.store import characters
from bot.store.characters import CharacterRow
from rules.freakfest.character import Character
from rules.freakfest.limits import STATS
from rules.names import fold
from rules.sheet import ABILITY_WORDS, SKILLS

_SAVES = ("save", "saves", "saving", "savingthrow")


async def active_sheet(tx: Transaction) -> CharacterRow | None:
    """The character that the caller plays in this channel's match, else the one that they last chose."""
    owned = await characters.find(tx.connection, tx.guild_id, owner_id=tx.caller.user_id)
    active = [row for row in owned if row.active]
    playing = await _playing(tx, owned) if len(owned) > 1 else []
    # Sheets that were stored before choices were counted are tied.
    return max(playing or active, key=lambda row: (row.chosen, row.kind == DND), default=None)


async def _playing(tx: Transaction, owned: list[CharacterRow]) -> list[CharacterRow]:
    loaded = await tx.match_here()
    return [row for row in owned if loaded and row.id in loaded.characters_played]


def modifiers(row: CharacterRow) -> dict[str, int]:
    """What each name adds to a roll, by folded name.

    Only whole names and the usual abbreviations count, or `1d20 - he ducks` would subtract Heal.
    """
    sheet = load(row)
    if isinstance(sheet, Character):
        return _abbreviated({stat: sheet.stat(stat).value for stat in STATS})
    return {
        "level": sheet.level,
        "prof": sheet.proficiency,
        "proficiency": sheet.proficiency,
        **{fold(skill): sheet.skill(skill) for skill in (*SKILLS, *sheet.skill_bonuses())},
        **dict.fromkeys(("init", "initiative"), sheet.initiative),
        **{word: sheet.modifier(ability) for word, ability in ABILITY_WORDS.items()},
        **{word + save: sheet.save(ability) for word, ability in ABILITY_WORDS.items() for save in _SAVES},
    }


def _abbreviated(stats: dict[str, int]) -> dict[str, int]:
    return stats | {name[:3]: value for name, value in stats.items()}
