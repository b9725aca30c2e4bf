"""Rolling for an open check, dealing its damage and rewards, and closing it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import ClassVar

from bot.referee import jobs
from bot.referee.jobs import Job
from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.checks import participants, queries, stats
from bot.services.checks.participants import Cast, require_able
from bot.services.checks.state import CHECK, MOST_PARTS, Check, Part, Verdict
from bot.services.dice import rolls
from bot.services.freakfest import apply_change
from bot.services.freakfest.alterations import Alteration, Giving, Hurting, Ruling
from bot.services.freakfest.as_told import as_told
from bot.sheet_kinds import FREAK_FEST
from bot.store import changes
from bot.store.changes import Reversal
from rules import codec, dice
from rules.entries import Change, Entry, Sum, Term, Tone
from rules.freakfest.catalog import Catalog
from rules.freakfest.limits import MOST_HEALTH
from rules.freakfest.loot import Gift, is_secret
from rules.freakfest.rerolls import falls_short
from rules.freakfest.rulings import SPEND_REROLL
from rules.names import few, listing
from rules.refusal import Refusal
from rules.table import Die, SelfPlayingTable
from rules.tape import Rolled

#: In seconds: what a card usually takes to be posted, and the least that a reposted one leaves to press it.
_USUAL_DELAY, _LEAST_TIME = 5, 60
_GONE = "no longer on this server"


class Occasion(StrEnum):
    #: A player's press, for each of their characters that is awaited.
    ROLL = "roll"
    MISSING = "missing"
    #: Roll for the missing, as a match does at its turn limit, and close it.
    TIME_OUT = "time out"
    REVEAL = "reveal"


class RerollOnOffer(Refusal):
    """A player who has a reroll says before they roll whether to use it, as the outcome lands at once."""


@dataclass(kw_only=True)
class Rolling(Job):
    """Rolls for some of a check's characters, and settles whatever can then be judged."""

    kind: ClassVar[str] = "check"
    may_refuse: ClassVar[bool] = False

    check_id: int
    occasion: Occasion
    #: Someone who comes to a check that is for anyone.
    newcomer: Part | None = None
    #: By character: who is to roll, who has, and whose roll has been judged.
    to_roll: list[int] = field(default_factory=list)
    rolled: list[int] = field(default_factory=list)
    judged: list[int] = field(default_factory=list)
    #: Whether the player spends a reroll on a failure. With None they have not been asked.
    reroll: bool | None = None

    async def plan(self, tx: Transaction) -> list[jobs.Part]:
        check = await self._check(tx)
        if self.occasion is Occasion.ROLL:
            self.to_roll = await self._pressing(in_channel_of(check, tx), check)
        elif self.occasion is not Occasion.REVEAL:
            self.to_roll = [part.character_id for part in check.awaited]
        if self.occasion is Occasion.MISSING and not self.to_roll:
            raise Refusal("This check is for anyone, so nobody is missing. Close ends it.")
        self.reversal = reversal_of(check)
        is_opponents = bool(check.opponent and check.opponent.character_id in self.to_roll)
        is_reveal = self.occasion is Occasion.REVEAL
        waiting = (it for it in check.parts if (is_reveal and it.is_owed) or (is_opponents and it.roll))
        ids = [*self.to_roll, *(part.character_id for part in waiting)]
        rows = await apply_change.rows_of(tx, ids)
        if self.occasion is Occasion.ROLL and self.reroll is None and not check.blind:
            own = await roster.profiles(
                tx, [it for it in rows if it.id in self.to_roll and it.kind == FREAK_FEST]
            )
            if any(stats.has_reroll(it) and not stats.excuse(it) for it in own):
                raise RerollOnOffer("You have a reroll. Spend it if this roll fails? The new roll stands.")
        parts = apply_change.parts(rows) or [[]]
        parts[0] += map(str, {*ids} - {row.id for row in rows})
        if check.opponent:
            # Nobody can be judged before the opponent has rolled, and the opponent not before them.
            parts[0] += [str(check.opponent.character_id)]
            parts[-1] += [str(check.opponent.character_id)]
        return parts

    async def begin(self, tx: Transaction) -> None:
        check = await self._check(tx)
        tx = in_channel_of(check, tx)
        if self.occasion is Occasion.MISSING:
            own = any(part.user_id == tx.caller.user_id for part in check.awaited)
            names = few([part.name for part in check.awaited])
            await tx.audit(f"rolls check {check.id} for {names}", own=own)
        elif self.occasion is Occasion.REVEAL:
            await tx.audit(f"reveals check {check.id} ({check.noun})")
            check.blind = False
        check.parts += filter(None, [self.newcomer])
        # A new id, so that an undo which was previewed before this is out of date.
        if await changes.by_id(tx.connection, tx.guild_id, tx.now, check.reversal_id or 0):
            await changes.hand_over(tx.connection, check.reversal_id or 0, await tx.reversal_id() or 0)
        else:
            self.reversal = tx.touched.reversal = None
        await queries.save(tx, check)

    async def apply(self, tx: Transaction, items: jobs.Part) -> None:
        check, ids = await stored(tx, self.check_id), [*map(int, items)]
        to_roll = [id_ for id_ in self.to_roll if id_ in ids and id_ not in self.rolled]
        alone = self.occasion is Occasion.ROLL and not (self.rolled or tx.caller.is_recorded)
        rolled, judged = await advance(
            in_channel_of(check, tx), check, to_roll, ids, alone=alone, reroll=bool(self.reroll)
        )
        self.rolled, self.judged = self.rolled + rolled, self.judged + judged
        await queries.save(tx, check)

    async def finish(self, tx: Transaction) -> None:
        check = await stored(tx, self.check_id)
        check.is_open = check.is_open and self.occasion is not Occasion.TIME_OUT
        await queries.save_change(tx, check)

    async def _check(self, tx: Transaction) -> Check:
        if self.occasion in (Occasion.MISSING, Occasion.REVEAL):
            tx.require_moderator()
        if self.occasion is not Occasion.REVEAL:
            return await _open(tx, self.check_id)
        check = await stored(tx, self.check_id)
        if check.undone or not check.blind:
            raise Refusal(f"That check {'was undone' if check.undone else 'has been revealed'}.")
        return check

    async def _pressing(self, tx: Transaction, check: Check) -> list[int]:
        user_id = tx.caller.user_id or 0
        theirs = [part for part in check.everyone if part.user_id == user_id]
        if not theirs and check.for_anyone:
            if len(check.everyone) >= MOST_PARTS:
                raise Refusal(f"A check can have {MOST_PARTS} characters at most, and this one is full.")
            row = (await Cast.of(tx, check)).of_player(user_id, check.stat)
            (self.newcomer,) = theirs = await participants.parts_for(tx, [row])
        if not theirs:
            advice = " Roll for the missing rolls for the others." if tx.is_moderator else ""
            raise Refusal(f"This check is not for you.{advice}")
        # Someone who was passed over may have been brought round since.
        if unrolled := [part.character_id for part in theirs if part.roll is None]:
            return unrolled
        raise Refusal(f"You have already rolled for this check, as {listing(part.name for part in theirs)}.")


def reversal_of(check: Check) -> Reversal:
    whose = f"{check.author}’s" if check.author else "the"
    return Reversal(f"{whose} {check.noun}", public=True, ruling=True)


async def stored(tx: Transaction, check_id: int) -> Check:
    if check := await queries.by_id(tx, check_id):
        return check
    raise Refusal("That check is no longer on record.")


async def close(tx: Transaction, check_id: int) -> None:
    """Close a check. Those who have not rolled neither fail nor succeed."""
    check = await _open(tx, check_id)
    if check.is_group or check.user_id != tx.caller.user_id:
        tx.require_moderator()
        await in_channel_of(check, tx).audit(f"closes check {check.id} ({check.noun})")
    check.is_open = False
    await queries.save_change(tx, check)


async def place_card(tx: Transaction, check: Check, message_id: int | None) -> None:
    """Note which message is its card. While it has none, its clock stands still."""
    deadline, time_left, check.message_id = await queries.deadline(tx, check), check.time_left, message_id
    if message_id is None and deadline is not None and time_left is None:
        check.time_left = max(deadline - tx.now, _LEAST_TIME)
    elif message_id is not None:
        check.time_left = None
        due = tx.now + (time_left or 0)
        is_late = deadline is None or abs(due - deadline) > _USUAL_DELAY
        if check.is_open and time_left is not None and is_late:
            await tx.set_timer(CHECK, check.id, due)
            await tx.add_notice(check.channel_id, "", check.card)
    await queries.save(tx, check)


async def advance(
    tx: Transaction,
    check: Check,
    to_roll: Sequence[int],
    to_judge: Sequence[int],
    *,
    alone: bool,
    reroll: bool = False,
) -> tuple[list[int], list[int]]:
    """Roll for some characters and judge some, and return those for which each was done.

    A player who presses `alone` is refused if none of theirs can roll.
    """
    parts = {part.character_id: part for part in check.everyone}
    rolled = await _roll(tx, check, [parts[id_] for id_ in to_roll], alone, reroll)
    judged = []
    for part in (parts[id_] for id_ in dict.fromkeys(to_judge)):
        if not part.verdict and (verdict := _verdict(check, part)):
            part.verdict, part.is_owed = verdict, check.has_stakes
        if part.is_owed and not check.blind:
            judged.append(part)
    await settle(tx, check, judged)
    check.reversal_id = await tx.reversal_id()
    check.is_open = check.is_open and (check.for_anyone or bool(check.awaited))
    if check.blind and rolled:
        await tx.audit("", entries=[_in_full(check, part) for part in rolled])
    return [part.character_id for part in rolled], [part.character_id for part in judged]


def in_channel_of(check: Check, tx: Transaction) -> Transaction:
    """Return the transaction as if made where the check is: a copy of its card may be pressed anywhere."""
    if tx.caller.channel_id == check.channel_id and tx.caller.audience:
        return tx
    return tx.by(replace(tx.caller, channel_id=check.channel_id, audience=check.audience))


async def _open(tx: Transaction, check_id: int) -> Check:
    check = await stored(tx, check_id)
    if not check.is_open:
        raise Refusal(f"That check {'was undone' if check.undone else 'is closed'}.")
    return check


async def _roll(
    tx: Transaction, check: Check, parts: Sequence[Part], alone: bool, reroll: bool
) -> list[Part]:
    rows = await apply_change.rows_of(tx, (part.character_id for part in parts))
    profiles, rolled, records = {it.row.id: it for it in await roster.profiles(tx, rows)}, [], []
    unable = {id_: stats.excuse(profile) for id_, profile in profiles.items()}
    excused = [row for row in rows if unable[row.id]]
    known = await participants.parts_for(tx, excused) if excused else []
    if alone and parts and all(unable.values()):
        require_able(replace(parts[0], excuse=unable.get(parts[0].character_id, _GONE)))
    for part in parts:
        told = (it.excuse or "unable to roll" for it in known if it.character_id == part.character_id)
        part.excuse = next(told, "" if part.character_id in profiles else _GONE)
        if part.excuse:
            continue
        profile, table = profiles[part.character_id], SelfPlayingTable(tx.die)
        thrown = [stats.roll(profile, check.stat_of(part), part.name, table)]
        if reroll and falls_short(thrown[0], _needed(check, part)) and stats.has_reroll(profile):
            await apply_change.apply(tx, [(profile.row, Ruling(SPEND_REROLL))], _why(check), at=check.at)
            thrown.append(stats.roll(profile, check.stat_of(part), part.name, table))
        part.roll, part.first_total = thrown[-1], thrown[0].total if thrown[1:] else None
        part.by_proxy, secret = part.user_id != tx.caller.user_id, check.blind or part.is_hidden
        faces = [Rolled(20, face, secret=secret) for it in thrown for face in (*it.faces, *it.dropped)]
        # For /luck it is the owner's, whoever pressed the button.
        record = rolls.row_for(tx, "check", codec.dump(part.roll), faces, secret)
        records.append(replace(record, user_id=part.user_id))
        rolled.append(part)
    await rolls.add_many(tx.connection, records)
    return rolled


def _rival(check: Check, part: Part) -> Part | None:
    if part is not check.opponent:
        return check.opponent
    # Against several, the opponent only sets the mark.
    return check.parts[0] if len(check.parts) == 1 and not check.for_anyone else None


def _needed(check: Check, part: Part) -> int | None:
    """Return the lowest total that does not fail, if that is known yet."""
    rival = _rival(check, part)
    return rival.roll.total if rival and rival.roll else check.dc


def _why(check: Check) -> str:
    return f"The outcome of the {check.noun}."


def _verdict(check: Check, part: Part) -> Verdict | None:
    if part.roll is None:
        return None
    if check.dc is not None:
        return Verdict.SUCCESS if part.roll.total >= check.dc else Verdict.FAILURE
    rival = _rival(check, part)
    if rival is None or rival.roll is None:
        return None
    margin = part.roll.total - rival.roll.total
    return Verdict.SUCCESS if margin > 0 else Verdict.FAILURE if margin < 0 else Verdict.TIE


def _in_full(check: Check, part: Part) -> Entry:
    against = "" if check.dc is None else f" against DC {check.dc}"
    text = f"rolls for check {check.id} ({check.noun}){against}"
    return Entry(part.name, text, Tone.ROLL, part.roll, outcome=part.verdict or "", audience=())


async def settle(tx: Transaction, check: Check, parts: Sequence[Part]) -> None:
    """Deal what is owed. A D&D sheet keeps neither health nor gear, so the card is its only record."""
    owed: dict[int, Alteration] = {}
    if parts and (reward := check.reward):
        # An entry may have been made secret since the check was called.
        catalog = Catalog.of(await tx.world(reward.gear))
        reward.secret = [name for name in reward.gear if name in reward.secret or is_secret(name, catalog)]
    for part in parts:
        part.is_owed, part.rewarded = False, part.verdict is Verdict.SUCCESS and bool(check.reward)
        if part.rewarded and check.reward:
            owed[part.character_id] = Giving(check.reward, as_fits=True)
        elif part.verdict is Verdict.FAILURE and check.damage:
            rolled = _roll_damage(check.damage, tx.die)
            amount = max(0, min(rolled.total, MOST_HEALTH))
            part.damage = Sum.of(0, (), Term(amount, check.damage[:40] if rolled.dice else ""))
            owed |= {part.character_id: Hurting(amount)} if amount else {}
    if not owed:
        return
    changes = [(row, owed[row.id]) for row in await apply_change.rows_of(tx, owed) if row.kind == FREAK_FEST]
    by_id = {part.character_id: part for part in parts}
    applied = await apply_change.apply(tx, changes, _why(check), lenient=True, at=check.at)
    for done in await as_told(tx, applied, _why(check), check.at):
        part, character, left = by_id[done.row.id], done.character, done.outcome.left
        if done.refusal:
            # The roll stands, and one character's trouble must not hold up the others'.
            part.remark, part.rewarded = f"left for a moderator to apply: {done.refusal}", False
        elif left:
            earlier = part.left or Gift()
            secret = left.secret or earlier.secret
            part.left = Gift(earlier.gear | left.gear, earlier.coins + left.coins, secret)
        elif part.damage and done.outcome.account:
            part.change = Change(part.name, "Health", done.health, character.health, character.state.value)
            if spared := part.damage.total - (done.health - character.health):
                part.damage = part.damage.plus(Term(-spared, "for their class"))


def _roll_damage(written: str, die: Die) -> dice.Roll:
    """A check from release 1.1 may hold a spelling that is now taken only in parentheses."""
    try:
        return dice.roll(written, die, amount=True)
    except Refusal:
        return dice.roll(f"({written})", die, amount=True)
