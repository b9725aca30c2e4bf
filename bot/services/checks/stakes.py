"""The damage of a failed check and the reward of a passed one."""

import re
from dataclasses import replace

from bot.referee.server import Visit
from bot.referee.sitting import Sitting
from bot.services.characters import roster
from bot.services.characters.roster import Profile
from bot.services.characters.sheets import character_of
from bot.services.checks.state import Check, Part, Verdict
from bot.services.freakfest import gifts, wounds
from bot.store import characters
from rules import dice
from rules.entries import Change, Sum, Term
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character
from rules.freakfest.limits import MOST_HEALTH
from rules.freakfest.loot import Gift
from rules.refusal import Refusal

_CAUSE = re.compile(r"The outcome of check (\d+) \(")
#: A fight and a sheet's history are told this in the place of a blind check's name.
_UNSEEN = "Something happens out of sight."


async def settle(visit: Visit, check: Check, part: Part) -> list[Sitting]:
    """A D&D sheet keeps neither health nor gear, so for that the card is the only record."""
    hurts = part.verdict is Verdict.FAILURE and bool(check.damage)
    part.rewarded = part.verdict is Verdict.SUCCESS and bool(check.reward)
    if not (hurts or part.rewarded):
        return []
    rows = await characters.find(visit.connection, visit.guild_id, ids=[part.character_id])
    why = _UNSEEN if check.blind else f"The outcome of check {check.id} ({check.stat_of(part)})."
    try:
        for profile in await roster.profiles(visit, rows):
            if hurts:
                return await _hurt(visit, part, profile, check.damage, why)
            if check.reward:
                return await _reward(visit, part, profile, check.reward, why, blind=check.blind)
    except Refusal as refusal:
        # The roll stands, and one character's trouble must not hold up the others'.
        part.remark, part.rewarded, part.left = f"left for a moderator to apply: {refusal}", False, None
    return []


def cause_of(line: str) -> int | None:
    """The check that a line of a sheet's history came of. 0 is any blind one."""
    found = _CAUSE.search(line)
    return int(found[1]) if found else 0 if line.endswith(_UNSEEN) else None


def overflow(gift: Gift, profile: Profile) -> Gift:
    """What a Freak Fest sheet has no room for."""
    assert isinstance(profile.sheet, Character)
    return gifts.by_room(gift, replace(profile.sheet, coins=character_of(profile.row).coins))[1]


async def _hurt(visit: Visit, part: Part, profile: Profile, damage: str, why: str) -> list[Sitting]:
    rolled, character = dice.roll(damage, visit.die), profile.sheet
    amount = max(0, min(rolled.total, MOST_HEALTH))
    part.damage = Sum.of(0, (), Term(amount, damage[:40] if rolled.dice else ""))
    if not (amount and isinstance(character, Character)) or character.dead:
        return []
    applied = await wounds.damage(visit, [profile.row], amount, why)
    before, taken = character.health, character.damage_taken(amount, Catalog.of(profile.world))
    character.move_health(-taken)
    part.change = Change(part.name, "Health", before, character.health, character.state.value)
    if taken < amount:
        part.damage = part.damage.plus(Term(taken - amount, "for their class"))
    return applied.sittings


async def _reward(
    visit: Visit, part: Part, profile: Profile, reward: Gift, why: str, *, blind: bool
) -> list[Sitting]:
    if not isinstance(profile.sheet, Character):
        return []
    left = overflow(reward, profile)
    # A fight announces the gear that comes into it, which would tell of the success.
    if blind and reward.gear and profile.row.held_by is not None:
        part.withheld, left.gear, reward = True, dict(reward.gear), Gift(coins=reward.coins)
    part.left = left or None
    return (await gifts.give(visit, [profile.row], reward, why, as_fits=True)).sittings
