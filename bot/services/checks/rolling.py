"""Rolling for an open check, and closing it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bot.referee.server import Visit
from bot.referee.sitting import Sitting
from bot.services.admin.reversals import reversible
from bot.services.characters import roster
from bot.services.checks import casting, queries, stakes, stats
from bot.services.checks.casting import Cast, require_able
from bot.services.checks.state import MOST_PARTS, TIME_LIMIT, Check, Part, Verdict
from bot.services.dice import rolls
from bot.store import characters
from rules import codec
from rules.entries import Entry, Tone
from rules.names import listing
from rules.refusal import Refusal
from rules.table import SelfPlayingTable
from rules.tape import Rolled

#: In seconds: what a card usually takes to be posted, and the least that a reposted one leaves to press it.
_USUAL_DELAY, _LEAST_TIME = 5, 60


@dataclass(slots=True)
class Progress:
    check: Check
    #: Those who have just rolled, and those whose roll has just been judged.
    rolled: list[Part] = field(default_factory=list)
    judged: list[Part] = field(default_factory=list)
    #: What it did inside encounters, to be announced there.
    sittings: list[Sitting] = field(default_factory=list)


async def stored(visit: Visit, check_id: int) -> Check:
    if check := await queries.by_id(visit, check_id):
        return check
    raise Refusal("That check is no longer on record.")


async def roll(visit: Visit, check_id: int) -> Progress:
    """The caller's press of Roll, for each of their characters that is awaited."""
    check, user_id = await _open(visit, check_id), visit.caller.user_id or 0
    theirs = [part for part in check.everyone if part.user_id == user_id]
    if not theirs and check.for_anyone:
        if len(check.everyone) >= MOST_PARTS:
            raise Refusal(f"A check can have {MOST_PARTS} characters at most, and this one is full.")
        row = (await Cast.of(visit, check)).of_player(user_id, check.stat)
        theirs = [require_able(*await casting.parts_for(visit, [row]))]
        check.parts += theirs
    if not theirs:
        advice = " Roll for the missing rolls for the others." if visit.is_moderator else ""
        raise Refusal(f"This check is not for you.{advice}")
    # Someone who was passed over may have been brought round since.
    unrolled = [part for part in theirs if part.roll is None]
    if not unrolled:
        raise Refusal(f"You have already rolled for this check, as {listing(part.name for part in theirs)}.")
    progress = await advance(visit, check, unrolled)
    if not progress.rolled:
        require_able(unrolled[0])
    return progress


async def roll_for_missing(visit: Visit, check_id: int) -> Progress:
    visit.require_moderator()
    check = await _open(visit, check_id)
    if not check.awaited:
        raise Refusal("This check is for anyone, so nobody is missing. Close ends it.")
    own = any(part.user_id == visit.caller.user_id for part in check.awaited)
    await visit.audit(f"rolls check {check.id} for {listing(part.name for part in check.awaited)}", own=own)
    return await advance(visit, check, check.awaited)


async def close(visit: Visit, check_id: int) -> Progress:
    """Those who have not rolled neither fail nor succeed."""
    check = await _open(visit, check_id)
    if check.is_group or check.user_id != visit.caller.user_id:
        visit.require_moderator()
        await visit.audit(f"closes check {check.id} ({check.noun})")
    check.is_open = False
    await queries.save_change(visit, check)
    return Progress(check)


async def time_out(visit: Visit, check_id: int) -> Progress | None:
    """Roll for the missing, as a match does at its turn limit, and close it. Not while it has no card."""
    check = await queries.by_id(visit, check_id)
    if check is None or not check.is_open or check.time_left is not None:
        return None
    missing, check.is_open = check.awaited, False
    return await advance(in_channel_of(check, visit), check, missing)


async def lose_card(visit: Visit, check: Check) -> None:
    """Its clock stops until `place_card`."""
    deadline = await queries.deadline(visit, check)
    if deadline is not None and check.time_left is None:
        check.time_left = max(deadline - visit.now, _LEAST_TIME)
    check.message_id = None
    await queries.save(visit, check)


async def place_card(visit: Visit, check: Check, message_id: int) -> bool:
    """Gives whether the card was so long in coming that its deadline has moved."""
    time_left, check.time_left, check.message_id = check.time_left, None, message_id
    await queries.save(visit, check)
    if time_left is None or not check.is_open:
        return False
    due, deadline = visit.now + time_left, await queries.deadline(visit, check)
    if deadline is not None and abs(due - deadline) <= _USUAL_DELAY:
        return False
    await visit.set_timer(TIME_LIMIT, check.id, due)
    return True


async def advance(visit: Visit, check: Check, parts: Sequence[Part], *, is_new: bool = False) -> Progress:
    """Roll for these, settle whatever can now be judged, and store it so that one undo takes back all."""
    progress, visit = Progress(check), in_channel_of(check, visit)
    unjudged = [part.character_id for part in check.everyone if part.roll and not part.verdict]
    whose = f"{check.author}’s" if check.author else "the"
    async with reversible(
        visit,
        f"{whose} {check.noun}",
        character_ids=[*unjudged, *(part.character_id for part in parts)],
        public=True,
        ruling=True,
        extends=None if is_new else check.reversal_id or 0,
    ) as reversal:
        reversal.check_id = check.id
        await _roll(visit, progress, parts)
        for part in check.everyone:
            if not part.verdict and (verdict := _verdict(check, part)):
                part.verdict = verdict
                progress.judged.append(part)
                progress.sittings += await stakes.settle(visit, check, part)
    check.reversal_id = reversal.id
    check.is_open = check.is_open and (check.for_anyone or bool(check.awaited))
    await (queries.save if is_new else queries.save_change)(visit, check)
    if check.blind and progress.rolled:
        owed = [Entry(it.name, f"is still owed {it.left}", audience=()) for it in progress.judged if it.left]
        await visit.audit("", entries=[*(_in_full(check, part) for part in progress.rolled), *owed])
    return progress


def in_channel_of(check: Check, visit: Visit) -> Visit:
    """The clock speaks from no channel, and a copy of a card may be pressed in any."""
    visit.caller = replace(visit.caller, channel_id=check.channel_id)
    return visit


async def _open(visit: Visit, check_id: int) -> Check:
    check = await stored(visit, check_id)
    if not check.is_open:
        raise Refusal(f"That check {'was undone' if check.undone else 'is closed'}.")
    in_channel_of(check, visit)
    return check


async def _roll(visit: Visit, progress: Progress, parts: Sequence[Part]) -> None:
    check = progress.check
    rows = await characters.find(visit.connection, visit.guild_id, ids=[part.character_id for part in parts])
    profiles = {profile.row.id: profile for profile in await roster.profiles(visit, rows)}
    for part in parts:
        profile = profiles.get(part.character_id)
        part.excuse = stats.excuse(profile) if profile else "no longer on this server"
        if part.excuse or not profile:
            continue
        terms, disadvantage = stats.modifiers(profile, check.stat_of(part))
        part.roll = SelfPlayingTable(visit.die).d20(part.name, *terms, disadvantage=disadvantage)
        part.by_proxy = part.user_id != visit.caller.user_id
        progress.rolled.append(part)
        # For /luck, whoever pressed the button.
        owner = replace(visit, caller=replace(visit.caller, user_id=part.user_id, interaction_id=None))
        faces = [Rolled(20, face, secret=check.blind) for face in (*part.roll.faces, *part.roll.dropped)]
        await rolls.record(owner, "check", codec.dump(part.roll), faces, check.blind)


def _verdict(check: Check, part: Part) -> Verdict | None:
    if part.roll is None:
        return None
    if check.dc is not None:
        return Verdict.SUCCESS if part.roll.total >= check.dc else Verdict.FAILURE
    if part is not check.opponent:
        rival = check.opponent
    else:
        # Against several, the opponent only sets the mark.
        rival = check.parts[0] if len(check.parts) == 1 and not check.for_anyone else None
    if rival is None or rival.roll is None:
        return None
    margin = part.roll.total - rival.roll.total
    return Verdict.SUCCESS if margin > 0 else Verdict.FAILURE if margin < 0 else Verdict.TIE


def _in_full(check: Check, part: Part) -> Entry:
    against = "" if check.dc is None else f" against DC {check.dc}"
    text = f"rolls for check {check.id} ({check.noun}){against}"
    return Entry(part.name, text, Tone.ROLL, part.roll, outcome=part.verdict or "", audience=())
