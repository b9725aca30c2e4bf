"""Which characters a check is for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.referee.availability import is_approved
from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.checks import stats
from bot.services.checks.state import MOST_PARTS, Check, Part
from bot.services.whereabouts import company
from bot.services.whereabouts.company import ALL, HERE
from bot.sheet_kinds import DND, FREAK_FEST, TITLES
from bot.store import characters, events
from bot.store.characters import CharacterRow
from rules.names import fold, pick, split_names
from rules.refusal import Refusal

_EVERYONE = (ALL, "everyone", "@everyone")
_MENTION = re.compile(r"<@!?(\d{1,20})>")


@dataclass(slots=True)
class Cast:
    """The server's characters, and the kind of sheet that is meant where a player has both."""

    rows: list[CharacterRow]
    #: The only kind that counts, if the caller named one.
    kind: str | None = None
    preferred: str | None = None
    #: Those in the channel's open match, by id, who roll rather than their players' active characters.
    seated: frozenset[int | None] = frozenset()
    #: Those in the channel's room, by id, where a moderator has said `here`.
    present: frozenset[int] = frozenset()

    @classmethod
    async def of(cls, tx: Transaction, check: Check, who: str | None = None) -> "Cast":
        rows = await characters.find(tx.connection, tx.guild_id, kind=check.kind)
        cast = cls([row for row in rows if is_known(tx, row)], check.kind)
        if loaded := await tx.match_here():
            cast.preferred, cast.seated = loaded.game.sheet_kind, loaded.characters_played
        if check.has_stakes or (not cast.preferred and await events.current(tx.connection, tx.guild_id)):
            cast.preferred = FREAK_FEST
        if who and tx.is_moderator:
            present = await company.here(tx, who, [row.name for row in cast.rows])
            cast.present = frozenset(row.id for row in present or ())
        return cast

    def of_player(self, user_id: int, stat: str, *, is_caller: bool = True) -> CharacterRow:
        owned = (row for row in self.rows if row.owner_id == user_id)
        if active := [row for row in owned if row.active or row.id in self.seated]:
            return self._best(active, stat)
        what = f"{TITLES[self.kind]} character" if self.kind else "character"
        raise Refusal(
            f"{'You have' if is_caller else 'A player whom you @mentioned has'} no {what} to roll for. "
            "/freakfest sheet or /character create makes one."
        )

    def named(self, typed: str, stat: str) -> CharacterRow:
        if mention := _MENTION.fullmatch(typed.strip()):
            return self.of_player(int(mention[1]), stat, is_caller=False)
        key = fold(pick(typed, {row.name_key: row.name for row in self.rows}.values(), "character"))
        alike = [row for row in self.rows if row.name_key == key]
        best = self._best(alike, stat)
        if any(row.kind == best.kind and row is not best for row in alike):
            raise Refusal(f"Several players have a character named {best.name}. @mention the player instead.")
        return best

    def listed(self, typed: str, stat: str) -> list[CharacterRow]:
        """Names with commas, @mentions, `here` for those `present`, or `all` for the active characters."""
        if self.is_word(typed, *_EVERYONE):
            able = [row for row in self.rows if row.active and row.kind in stats.kinds_with(stat)]
            # One too many is enough to refuse it.
            owners = list(dict.fromkeys(row.owner_id for row in able))[: MOST_PARTS + 2]
            return [self.of_player(owner, stat) for owner in owners]
        parts = split_names(_MENTION.sub(r",\g<0>,", typed), (row.name for row in self.rows))
        here = [self._best([row], stat) for row in self.rows if row.id in self.present]
        named = (here if here and fold(it) == HERE else [self.named(it, stat)] for it in dict.fromkeys(parts))
        return list({row.id: row for rows in named for row in rows}.values())

    def is_word(self, typed: str, *words: str) -> bool:
        """Unless a character has it for a name."""
        return fold(typed) in words and all(row.name_key != fold(typed) for row in self.rows)

    def _best(self, rows: Sequence[CharacterRow], stat: str) -> CharacterRow:
        able = [row for row in rows if row.kind in stats.kinds_with(stat)]
        if not able:
            raise stats.lacking(rows[0], stat)
        preferred, seated = self.preferred, self.seated
        return max(able, key=lambda it: (it.kind == preferred, it.id in seated, it.chosen, it.kind == DND))


def is_known(tx: Transaction, row: CharacterRow) -> bool:
    """Return whether the caller may hear of a character at all."""
    is_on_show = is_approved(tx, row) and not row.npc
    return is_on_show or tx.is_moderator or row.owner_id == tx.caller.user_id


async def parts_for(tx: Transaction, rows: Sequence[CharacterRow]) -> list[Part]:
    """Return parts whose excuses are those that the channel knows of."""
    parts = []
    for profile in await roster.profiles(tx, list(rows), tx.channel_sight):
        row, excuse = profile.row, stats.excuse(profile)
        parts.append(Part(row.name, row.owner_id, row.id, row.kind, excuse=excuse, is_hidden=row.npc))
    return parts


def require_able(part: Part) -> Part:
    if part.excuse:
        raise Refusal(f"{part.name} is {part.excuse}, and makes no checks.")
    return part
