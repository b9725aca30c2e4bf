"""A moderator's gifts, damage, healing and conditions for one character or thousands, from any channel."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import ClassVar

from bot.referee import passages, rulings
from bot.referee.announcements import announcement, checked_reason, sentence
from bot.referee.audience import Visibility
from bot.referee.availability import is_approved
from bot.referee.jobs import Job, Part
from bot.referee.loaded_match import LoadedMatch
from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.freakfest import apply_change, conditions, downtime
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
from bot.services.whereabouts import company
from bot.services.whereabouts.company import ALL, HERE
from bot.sheet_kinds import FREAK_FEST
from bot.store import facts
from bot.store.changes import Reversal
from bot.store.characters import CharacterRow
from bot.store.database import each
from rules.entries import Entry, Tone
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character, Condition
from rules.freakfest.loot import Gift, read_gift, shortened
from rules.freakfest.rulings import LIFT_CONDITION
from rules.names import few, find, fold, listing, pick, split_names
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


async def is_for_sheets(tx: Transaction, typed: str) -> bool:
    """Return whether the names mean stored characters, and not the seats of the channel's match."""
    names = [row.name for row in await roster.owned_by(tx, None, FREAK_FEST)]
    loaded = await tx.match_here()
    if await company.here(
        tx, typed, [*names, *(seat.name for seat in loaded.match.seats)] if loaded else names
    ):
        return True
    if loaded and loaded.match.spar:
        return _is_for_more_than_copies(typed, names, loaded)
    if loaded is None or not loaded.game.holds_sheets:
        return loaded is None and bool(names)
    seats = [seat.name for seat in loaded.match.seats if not seat.released]
    absent = {*map(fold, names)} - {*map(fold, seats), ALL}
    return any(fold(part) in absent for part in split_names(typed, [*names, *seats]))


def _is_for_more_than_copies(typed: str, names: list[str], spar: LoadedMatch) -> bool:
    """In a spar's channel a name means the stored character. Only a seat that has none is ruled on there."""
    copies = [seat.name for seat in spar.match.seats if seat.character_id is None]
    known = {fold(name): name for name in (*names, *copies)}
    parts = split_names(typed, known.values())
    if ALL in map(fold, parts) and ALL not in known:
        raise Refusal(
            "In a spar’s channel “all” could be its two seats or every character. Name those whose sheets "
            "are to change, or use /mod adjust or /mod call for the spar."
        )
    return any(find(part, known.values()) not in copies for part in parts)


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
    known = await subjects_on_offer(tx)
    named = [known[name] for name in await _names(tx, typed, {n: it.row for n, it in known.items()})]
    rows, npcs = [it.row for it in named if it.row], [it.name for it in named if not it.row]
    gift, remarks = await gift_of(tx, things)
    if npcs and gift.coins:
        raise Refusal(f"{npcs[0]} is an NPC, and NPCs keep no coins.")
    who, shown = _together(typed, rows), gift.veiled()
    what = f"the gift of {shown} to {who}" if rows else f"the gift to {few(npcs)}"
    act, in_full = f"gives {shown} to {who}", f"gives {gift} to {who}"
    job = await ruling_job(tx, rows, Giving(gift), what, act, reason, in_full)
    job.npcs, job.act, job.remarks = (
        npcs,
        job.act if rows else "",
        [*remarks, *await _left_out(tx, typed, rows)],
    )
    return job


async def hurt(tx: Transaction, typed: str, amount: str, reason: str, *, heals: bool) -> SheetRuling:
    """Return the job that deals damage or, if it `heals`, gives health back."""
    rows, who = await targets(tx, typed)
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
    return replace(job, remarks=await _left_out(tx, typed, rows))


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
    rows, who = await targets(tx, typed, alive=on)
    is_for_several, remarks = len(rows) > 1, await _left_out(tx, typed, rows)
    if not on:
        known, having = [await _having(tx, rows, condition, sight) for sight in (tx.channel_sight, None)]
        if affected := {row.id: row for row in (*known, *having)}:
            rows, alteration = list(affected.values()), Lifting(condition.name)
            who = few([row.name for row in known]) if known else who
        elif is_for_several:
            raise Refusal(f"None of them is {condition.name}.")
    what = f"the {'ruling' if on else 'lifting'} of {condition.name} on {who}"
    job = await ruling_job(tx, rows, alteration, what, conditions.act(who, condition, on), reason)
    return replace(job, is_for_several=is_for_several, remarks=remarks)


async def _having(
    tx: Transaction, rows: list[CharacterRow], condition: Condition, sight: Visibility | None
) -> list[CharacterRow]:
    sheets = await each(downtime.sheet_of, await roster.profiles(tx, rows, sight))
    return [row for row, sheet in zip(rows, sheets, strict=True) if conditions.has(sheet, condition.name)]


async def targets(tx: Transaction, typed: str, alive: bool = True) -> tuple[list[CharacterRow], str]:
    """Return the characters, and what to call them together."""
    rows = {row.name: row for row in await roster.owned_by(tx, None, FREAK_FEST)}
    chosen = [rows[name] for name in await _names(tx, typed, rows)]
    dead = await _dead(tx, chosen) if alive else []
    if dead and (len(chosen) > 1 or fold(typed) in (ALL, HERE)):
        dead = await _dead(tx, dead, tx.channel_sight)
    for profile in await roster.profiles(tx, dead[:1]):
        downtime.sheet_of(profile).require_alive()
    return chosen, _together(typed, chosen)


def _together(typed: str, rows: Sequence[CharacterRow]) -> str:
    """A list of the living would tell of a death that the channel has not heard of."""
    names = [row.name for row in rows]
    return "everyone" if fold(typed) == ALL and ALL not in map(fold, names) else few(names)


async def _names(tx: Transaction, typed: str, known: Mapping[str, CharacterRow | None]) -> list[str]:
    """Return the names in a list with commas. `all` stands for those whom the channel takes to be alive.
    `here` stands for those of them who are in the channel's room.
    """
    present = await company.here(tx, typed, known)

    def meant(part: str) -> str | None:
        if present and fold(part) == HERE:
            return HERE
        is_all = fold(part) == ALL and fold(find(part, known) or "") != ALL
        if (
            not (is_all or find(part, known))
            and (npc := Catalog.of(world).npcs.get(fold(part)))
            and npc.unique
        ):
            raise Refusal(f"{npc.name} is a unique NPC. Name it by itself, here or in /mod sheet.")
        return None if is_all else pick(part, known, "Freak Fest character")

    world = await tx.world(split_names(typed, known))
    names = await asyncio.to_thread(
        lambda: list(map(meant, dict.fromkeys(split_names(typed, known) or [typed])))
    )
    near = {row.id for row in present or ()}
    wanted = ((name, row) for name, row in known.items() if row and (None in names or row.id in near))
    admitted = {row.id: (name, row) for name, row in wanted if is_approved(tx, row)}
    mourned = {row.id for row in await _dead(tx, [row for _, row in admitted.values()], tx.channel_sight)}
    living = [it for id_, it in admitted.items() if id_ not in mourned]
    groups: dict[str | None, list[str]] = {None: [name for name, _ in living]}
    groups |= {HERE: [name for name, row in living if row.id in near]} if near else {}
    if found := [it for name in dict.fromkeys(names) for it in groups.get(name, [name or ""])]:
        return list(dict.fromkeys(found))
    raise Refusal(
        "Nobody in this room is alive." if near else "This server has no living Freak Fest character."
    )


async def _left_out(tx: Transaction, typed: str, chosen: Sequence[CharacterRow]) -> list[str]:
    """Return a remark on those who live again, unknown to the channel, and whom `all` has so passed over."""
    if ALL not in map(fold, typed.split(",")):
        return []
    doubtful = await facts.changed_for_several(tx.connection, tx.guild_id, "health")
    rows = await apply_change.rows_of(tx, doubtful - {row.id for row in chosen})
    dead = {row.id for row in await _dead(tx, rows)}
    names = [row.name for row in await _dead(tx, [it for it in rows if it.id not in dead], tx.channel_sight)]
    return [f"Left out, as this channel takes them for dead: {few(names)}."] if names else []


async def _dead(
    tx: Transaction, rows: list[CharacterRow], sight: Visibility | None = None
) -> list[CharacterRow]:
    return list(
        compress(
            rows, await each(lambda it: downtime.sheet_of(it).dead, await roster.profiles(tx, rows, sight))
        )
    )


@dataclass(frozen=True, slots=True)
class Subject:
    """Whom a moderator can name: a stored character, or an NPC in the channel's encounter."""

    name: str
    #: None for an NPC.
    row: CharacterRow | None


async def subjects_on_offer(tx: Transaction) -> dict[str, Subject]:
    """Return everyone, by name. Seats in this channel's encounter come first."""
    rows, found = {row.id: row for row in await roster.owned_by(tx, None, FREAK_FEST)}, {}
    if loaded := await downtime.encounter_here(tx):
        found = {it.name: Subject(it.name, rows.get(it.character_id or 0)) for it in loaded.match.seats}
    await each(lambda row: found.setdefault(row.name, Subject(row.name, row)), list(rows.values()))
    return found


async def subject_named(tx: Transaction, typed: str) -> Subject:
    known = await subjects_on_offer(tx)
    return known[await asyncio.to_thread(pick, typed, known, "Freak Fest character")]


async def as_it_stands(tx: Transaction, subject: Subject) -> Character:
    if subject.row:
        return downtime.sheet_of(await roster.profile_of(tx, subject.row))
    return npc_in(await downtime.encounter_here(tx), subject.name)


def npc_in(loaded: LoadedMatch | None, name: str) -> Character:
    if loaded is None or name not in loaded.progress.state.fighters:
        raise Refusal(f"{name} is just joining or leaving the encounter. Try again in a moment.")
    character: Character = loaded.progress.state.fighters[name].character
    return character
