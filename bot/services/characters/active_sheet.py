"""The sheet that stands behind a roll made outside any match."""

from bot.referee.server import Visit
from bot.services.characters.sheets import load
from bot.sheet_kinds import DND
from bot.store import characters, matches
from bot.store.characters import CharacterRow
from rules.freakfest.character import Character
from rules.freakfest.limits import STATS
from rules.names import fold
from rules.registry import GAMES
from rules.sheet import SKILLS, Ability


async def active_sheet(visit: Visit) -> CharacterRow | None:
    """The caller's active character. With one of each kind, the channel's latest match decides, else D&D."""
    owned = await characters.find(visit.connection, visit.guild_id, owner_id=visit.caller.user_id)
    by_kind = {row.kind: row for row in owned if row.active}
    if len(by_kind) < 2:
        return next(iter(by_kind.values()), None)
    latest = await matches.in_channel(visit.connection, visit.guild_id, visit.caller.channel_id)
    return by_kind[GAMES[latest.row.game].sheet_kind if latest else DND]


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
        **{fold(skill): sheet.skill(skill) for skill in (*SKILLS, *sheet.skills)},
        **_abbreviated({ability.value: sheet.modifier(ability) for ability in Ability}),
    }


def _abbreviated(stats: dict[str, int]) -> dict[str, int]:
    return stats | {name[:3]: value for name, value in stats.items()}
