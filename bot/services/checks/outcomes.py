"""The damage of a failed check and the reward of a passed one."""

from collections.abc import Sequence

from bot.referee.transaction import Transaction
from bot.services.checks.state import Check, Part, Verdict
from bot.services.freakfest import apply_change
from bot.services.freakfest.alterations import Alteration, Giving, Hurting
from bot.sheet_kinds import FREAK_FEST
from rules import dice
from rules.entries import Change, Sum, Term
from rules.freakfest.catalog import Catalog
from rules.freakfest.limits import MOST_HEALTH
from rules.freakfest.loot import Gift, is_secret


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
            rolled = dice.roll(check.damage, tx.die)
            amount = max(0, min(rolled.total, MOST_HEALTH))
            part.damage = Sum.of(0, (), Term(amount, check.damage[:40] if rolled.dice else ""))
            owed |= {part.character_id: Hurting(amount)} if amount else {}
    if not owed:
        return
    changes = [(row, owed[row.id]) for row in await apply_change.rows_of(tx, owed) if row.kind == FREAK_FEST]
    by_id, why = (
        {part.character_id: part for part in parts},
        f"The outcome of check {check.id} ({check.stat}).",
    )
    for done in await apply_change.apply(tx, changes, why, lenient=True, at=check.at):
        part, character, left = by_id[done.row.id], done.character, done.outcome.left
        if done.refusal:
            # The roll stands, and one character's trouble must not hold up the others'.
            part.remark, part.rewarded = f"left for a moderator to apply: {done.refusal}", False
        elif left:
            earlier = part.left or Gift()
            part.left = Gift(
                earlier.gear | left.gear, earlier.coins + left.coins, left.secret or earlier.secret
            )
        elif part.damage and done.outcome.account:
            part.change = Change(part.name, "Health", done.health, character.health, character.state.value)
            if spared := part.damage.total - (done.health - character.health):
                part.damage = part.damage.plus(Term(-spared, "for their class"))
