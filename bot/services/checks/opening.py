"""Making a check, or calling for one."""

import asyncio
import random
from dataclasses import dataclass
from functools import partial

from bot.referee.durations import read_limit
from bot.referee.prose import checked_post
from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.checks import participants, queries, rolling, stats
from bot.services.checks.participants import Cast, require_able
from bot.services.checks.state import CHECK, MOST_PARTS, Check
from bot.services.whereabouts.company import ANYONE
from bot.store.changes import Change
from bot.store.characters import CharacterRow
from rules import dice
from rules.freakfest.catalog import Catalog
from rules.freakfest.limits import MOST_HEALTH, within
from rules.freakfest.loot import read_gift
from rules.names import listing
from rules.refusal import Refusal

_MOST_OPEN, _MOST_OPEN_FOR_A_PLAYER = 100, 3


@dataclass(frozen=True, slots=True)
class CheckOptions:
    """The options of /check, as typed."""

    stat: str
    who: str | None = None
    dc: int | None = None
    against: str | None = None
    damage: str | None = None
    reward: str | None = None
    blind: bool = False
    post: str | None = None
    against_stat: str | None = None
    kind: str | None = None
    turn_limit: str | None = None
    reroll: bool = False


async def prepare(tx: Transaction, asked: CheckOptions) -> Check:
    """Return the check that these options describe. This only reads."""
    check = await _terms(tx, asked)
    limit = tx.settings.turn_limit if asked.turn_limit is None else read_limit(asked.turn_limit)
    check.time_left = limit or None
    rows, opponent = await asyncio.to_thread(_choose, await Cast.of(tx, check, asked.who), asked, check)
    if opponent:
        check.opponent = require_able(*await participants.parts_for(tx, [opponent]))
    check.parts = await participants.parts_for(tx, rows)
    if len(check.parts) == 1:
        require_able(check.parts[0])
    if asked.reroll and (check.is_group or check.blind):
        raise Refusal("A reroll is for a roll of your own that is not blind, so leave it out.")
    if asked.reroll and not stats.has_reroll(await roster.profile_of(tx, rows[0])):
        raise Refusal(f"{rows[0].name} has no reroll left today.")
    if not (check.for_anyone or any(part.is_awaited for part in check.parts)):
        why = listing(f"{part.name} is {part.excuse}" for part in check.parts[:10])
        raise Refusal(f"Nobody there can roll{why and ': '}{why}. Name characters with commas, or anyone.")
    return check


async def open_check(tx: Transaction, check: Check, reroll: bool = False) -> None:
    """Store a prepared check, and roll for whoever made it for themselves."""
    if not check.is_own:
        await _require_room(tx)
    check.at = tx.now
    await queries.add(tx, check)
    if check.is_group or check.has_stakes or (check.dc is not None and not check.dc_is_public):
        own = any(part.user_id == check.user_id for part in check.everyone)
        await tx.audit(_act(check), own=own)
    with tx.reversible(rolling.reversal_of(check)):
        await tx.journal(Change(CHECK, str(check.id), None, "made"))
        own_ids = [] if check.is_group else [check.parts[0].character_id]
        await rolling.advance(tx, check, own_ids, own_ids, alone=bool(own_ids), reroll=reroll)
    await queries.save(tx, check)
    if check.is_open and check.time_left:
        await tx.set_timer(CHECK, check.id, tx.now + check.time_left)


async def _terms(tx: Transaction, asked: CheckOptions) -> Check:
    if not tx.is_moderator and (asked.who or asked.damage or asked.reward):
        raise Refusal(
            "Only a moderator can ask others to roll, or set damage or a reward. "
            "Leave those out to roll for your own character."
        )
    if asked.dc is not None and asked.against:
        raise Refusal("An opposed check is rolled against the opponent’s total, so it takes no dc.")
    if asked.against_stat and not asked.against:
        raise Refusal("Name the character who rolls against_stat, in the option against.")
    if (asked.damage or asked.reward) and asked.dc is None and not asked.against:
        raise Refusal("Damage and rewards go by failure and success, so give a dc or an opponent too.")
    within("The dc", asked.dc, 0, 100)
    catalog = Catalog.of(await tx.world(None if asked.reward else ()))
    return Check(
        asked.stat,
        tx.caller.user_id,
        tx.caller.channel_id,
        tx.now,
        is_group=bool(asked.who),
        kind=asked.kind,
        dc=asked.dc,
        dc_is_public=not tx.is_moderator,
        damage=_checked_damage(asked.damage) if asked.damage else "",
        reward=await asyncio.to_thread(read_gift, asked.reward, catalog) if asked.reward else None,
        blind=asked.blind,
        post=checked_post(asked.post),
        audience=tx.caller.audience,
    )


def _choose(cast: Cast, asked: CheckOptions, check: Check) -> tuple[list[CharacterRow], CharacterRow | None]:
    """Return who rolls and who opposes them, and spell out the check's stats."""
    check.stat, opponent = stats.read(asked.stat, cast.rows), None
    if not asked.who:
        rows = [cast.of_player(check.user_id or 0, check.stat)]
        check.author, cast.preferred = rows[0].name, rows[0].kind
    elif cast.is_word(asked.who, ANYONE):
        rows, check.for_anyone = [], True
    else:
        rows = cast.listed(asked.who, check.stat)
    if asked.against:
        check.opposing_stat = stats.read(asked.against_stat or check.stat, cast.rows)
        opponent = cast.named(asked.against, check.opposing_stat)
        if rows == [opponent]:
            raise Refusal(f"{opponent.name} needs someone else to roll against.")
        rows = [row for row in rows if row is not opponent]
    if len(rows) > MOST_PARTS - bool(opponent):
        raise Refusal(f"A check can have {MOST_PARTS} characters at most. Call for two.")
    return rows, opponent


async def _require_room(tx: Transaction) -> None:
    waiting = await queries.open_by_user(tx)
    own = waiting.count(tx.caller.user_id)
    most = _MOST_OPEN if tx.is_moderator else _MOST_OPEN_FOR_A_PLAYER
    if len(waiting) >= _MOST_OPEN or own >= most:
        whose = f"You have {own}" if own >= most else f"This server has {_MOST_OPEN}"
        raise Refusal(f"{whose} checks open, which is the most. Close one first: /event status lists them.")


def _checked_damage(typed: str) -> str:
    """A trial on dice of its own shows what could not be rolled later."""
    trial = dice.roll(typed, partial(random.Random(0).randint, 1), amount=True)
    if not trial.dice:
        within("Damage", trial.total, 1, MOST_HEALTH)
    return " ".join(typed.split())


def _act(check: Check) -> str:
    names = ANYONE if check.for_anyone else listing(part.name for part in check.parts)
    terms = [f"calls for check {check.id} ({check.noun}) from {names}"]
    terms += [f"against {check.opponent.name}"] if check.opponent else []
    terms += [] if check.dc is None else [f"DC {check.dc}"]
    terms += [f"damage {check.damage}"] if check.damage else []
    terms += [f"reward {check.reward}"] if check.reward else []
    return "; ".join(terms)
