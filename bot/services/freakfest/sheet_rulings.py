"""A moderator's gifts, damage, healing and conditions for one character or thousands, from any channel."""

import asyncio
from dataclasses import dataclass, field, replace
from typing import ClassVar

from bot.referee import passages, rulings
from bot.referee.announcements import announcement, checked_reason, sentence
from bot.referee.audience import Visibility
from bot.referee.jobs import Job, Part
from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.freakfest import apply_change, conditions, downtime, subjects
from bot.services.freakfest.alterations import (
    Afflicting,
    Alteration,
    Charging,
    Giving,
    Healing,
    Hurting,
    Lifting,
    Patient,
    Ruling,
)
from bot.services.freakfest.as_told import as_told
from bot.store.changes import Reversal
from bot.store.characters import CharacterRow
from bot.store.database import each
from rules.entries import Entry, Tone
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character, Condition
from rules.freakfest.loot import Gift, read_gift, shortened
from rules.freakfest.rulings import LIFT_CONDITION
from rules.names import few, fold, listing
from rules.refusal import Refusal

#: The most characters that the channel hears of one by one.
NAMED = 40


@dataclass(kw_only=True)
class SheetRuling(Job):
    kind: ClassVar[str] = "sheet ruling"

    alteration: Alteration
    #: The act as the moderators' log has it, and whether it touches the moderator's own character.
    act: str
    reason: str
    own: bool
    #: What announces it. The last is the ruling itself.
    heading: list[Entry]
    #: The seats of NPCs in the channel's encounter who get a gift too.
    npcs: list[str] = field(default_factory=list)
    #: What it did on stored sheets, of which there were `changed`.
    entries: list[Entry] = field(default_factory=list)
    changed: int = 0
    #: The channels of the encounters that it went into, and whether this channel may know of each.
    fights: dict[int, bool] = field(default_factory=dict)
    #: The players whose characters it killed.
    bereaved: list[int] = field(default_factory=list)
    #: For the moderator alone: coins afterwards by name, and how their list was read.
    balances: dict[str, int] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    #: The encounter in the caller's channel has announced it.
    is_told_here: bool = False
    #: A ruling on one character in a fight is told there alone.
    is_for_several: bool = False
    #: For the moderator alone: those of whom the channel was told by the sheet that it knows.
    disguised: list[str] = field(default_factory=list)

    async def begin(self, tx: Transaction) -> None:
        tx.require_moderator()
        if self.act:
            await tx.audit(self.act, self.reason, own=self.own)
        if self.npcs and isinstance(self.alteration, Giving):
            await self._give_npcs(tx, self.alteration)

    async def apply(self, tx: Transaction, items: Part) -> None:
        changes = [(row, self.alteration) for row in await apply_change.rows_of(tx, items)]
        fallen, applied = [], await apply_change.apply(tx, changes, self.heading[-1].text)
        for fight in (it.fight for it in applied if it.fight and it.outcome.edits):
            self.fights[fight.channel_id] = tx.channel_sight.sees(fight.channel_id, fight.audience)
            self.is_told_here |= fight.channel_id == tx.caller.channel_id
        outside = [it for it in applied if self.is_for_several or not it.fight]
        outside.sort(key=lambda it: it.row.name_key)
        for true, done in zip(outside, await as_told(tx, outside, self.heading[-1].text), strict=True):
            if done.outcome.told != true.outcome.told and len(self.disguised) <= NAMED:
                self.disguised.append(done.row.name)
            if done.fight and (done.outcome.edits or isinstance(self.alteration, Lifting)):
                continue
            self.changed += 1
            if done.outcome.effect.fell:
                fate = "dies." if done.character.dead else "is knocked out."
                fallen.append(Entry(done.row.name, fate, Tone.DOWN))
            if done.outcome.told and self.changed <= NAMED:
                self.entries.append(Entry(None, done.outcome.told, self.alteration.tone))
            if done.outcome.account and done.character.dead and isinstance(self.alteration, Hurting):
                self.bereaved += [] if done.row.owner_id in self.bereaved else [done.row.owner_id]
            if (done.outcome.effect.coins or isinstance(self.alteration, Charging)) and self.changed <= NAMED:
                self.balances[done.row.name] = done.character.coins
        # In any other order, those who share a fight would stand out.
        self.entries.sort(key=lambda it: fold(it.text))
        if fallen:
            cause = [Entry(None, sentence(self.reason))] if self.reason else []
            await passages.tell(tx, [*cause, *fallen])

    async def _give_npcs(self, tx: Transaction, giving: Giving) -> None:
        gift, world, loaded = giving.gift, await tx.world(), await tx.match_here()
        async with tx.match(loaded or 0) as action:
            for seat in map(action.match.seat, self.npcs):
                act = f"gives {gift} to {seat.name}"
                if seat.name in action.match.hidden or gift.secret:
                    action.rule(f"changes {seat.name}’s sheet", self.reason, [seat], secret=f"({act})")
                else:
                    action.rule(act, self.reason, [seat])
                action.fate_of(seat)
                patient = Patient(Character(seat.name), seat.name, Catalog.of(world), world)
                action.play(*giving.make(patient).edits)
        self.fights[tx.caller.channel_id] = True


async def ruling_job(
    tx: Transaction,
    rows: list[CharacterRow],
    alteration: Alteration,
    what: str,
    act: str,
    reason: str,
    in_full: str = "",
) -> SheetRuling:
    """Return the job. `what` names it for an undo, and `in_full` is the `act` with its secrets."""
    reason, own = checked_reason(reason), any(row.owner_id == tx.caller.user_id for row in rows)
    return SheetRuling(
        parts=await asyncio.to_thread(apply_change.parts, rows),
        reversal=Reversal(what, public=True, ruling=True),
        alteration=alteration,
        act=in_full or act,
        reason=reason,
        own=own,
        heading=[announcement(tx, act, reason, own)],
        is_for_several=len(rows) > 1,
    )


async def gift_of(tx: Transaction, things: str) -> tuple[Gift, list[str]]:
    """Return a list of things as a gift, with remarks on how it was read."""
    catalog = await asyncio.to_thread(Catalog.of, world := await tx.world())
    whole = await asyncio.to_thread(shortened, things, catalog.on_offer(world))
    gift, remarks = await asyncio.to_thread(read_gift, whole or things, catalog), []
    if whole:
        remarks.append(
            f'“{things}” was read as {whole}. For an ordinary item, undo this and use quotes: "{things}".'
        )
    if ordinary := [name for name in gift.gear if not catalog.find_gear(name)]:
        remarks.append(f"Not in the catalog, so ordinary and with no effect: {listing(ordinary)}.")
    return gift, remarks


async def give(tx: Transaction, typed: str, things: str, reason: str) -> SheetRuling:
    """The names may also be those of NPCs in the channel's encounter."""
    known = await subjects.subjects_on_offer(tx)
    named = await subjects.among(tx, typed, {name: it.row for name, it in known.items()})
    rows, npcs = named.rows, named.npcs
    gift, remarks = await gift_of(tx, things)
    if npcs and gift.coins:
        raise Refusal(f"{npcs[0]} is an NPC, and NPCs keep no coins.")
    who, shown = named.who, gift.veiled()
    what = f"the gift of {shown} to {who}" if rows else f"the gift to {few(npcs)}"
    act, in_full = f"gives {shown} to {who}", f"gives {gift} to {who}"
    job = await ruling_job(tx, rows, Giving(gift), what, act, reason, in_full)
    job.npcs, job.act, job.remarks = (
        npcs,
        job.act if rows else "",
        [*remarks, *named.remarks],
    )
    return job


async def hurt(tx: Transaction, typed: str, amount: str, reason: str, *, heals: bool) -> SheetRuling:
    """Return the job that deals damage or, if it `heals`, gives health back."""
    named = await subjects.targets(tx, typed)
    rows, who = named.rows, named.who
    roll = rulings.roll_amount(amount, tx.die)
    total = roll.total
    if heals:
        job = await ruling_job(
            tx, rows, Healing(total), f"the healing of {who}", f"heals {who} by {total}", reason
        )
    else:
        damage = f"{total} damage to {who}"
        job = await ruling_job(tx, rows, Hurting(total), f"the {damage}", f"deals {damage}", reason)
    if roll.dice:
        job.heading.insert(0, Entry(None, str(roll), Tone.ROLL))
    return replace(job, remarks=named.remarks)


async def affliction(
    tx: Transaction, condition: Condition, on: bool, source: str | None
) -> tuple[Condition, Alteration]:
    """Return a condition with its catalog's figures, and what sets it on a sheet or lifts it."""
    if conditions.is_built_in(condition):
        raise Refusal("Stunned and grappled exist only in a fight, so rule them in the encounter’s channel.")
    condition = await conditions.checked(tx, condition, on, source)
    return condition, Afflicting(condition) if on else Ruling(LIFT_CONDITION, condition.name)


async def condition(
    tx: Transaction, typed: str, condition: Condition, on: bool, source: str | None, reason: str
) -> SheetRuling:
    condition, alteration = await affliction(tx, condition, on, source)
    named = await subjects.targets(tx, typed, alive=on)
    rows, who, is_for_several = named.rows, named.who, len(named.rows) > 1
    if not on:
        known, having = [await _having(tx, rows, condition, sight) for sight in (tx.channel_sight, None)]
        if affected := {row.id: row for row in (*known, *having)}:
            rows, alteration = list(affected.values()), Lifting(condition.name)
            who = few([row.name for row in known]) if known else who
        elif is_for_several:
            raise Refusal(f"None of them is {condition.name}.")
    what = f"the {'ruling' if on else 'lifting'} of {condition.name} on {who}"
    job = await ruling_job(tx, rows, alteration, what, conditions.act(who, condition, on), reason)
    return replace(job, is_for_several=is_for_several, remarks=named.remarks)


async def _having(
    tx: Transaction, rows: list[CharacterRow], condition: Condition, sight: Visibility | None
) -> list[CharacterRow]:
    sheets = await each(downtime.sheet_of, await roster.profiles(tx, rows, sight))
    return [row for row, sheet in zip(rows, sheets, strict=True) if conditions.has(sheet, condition.name)]
