"""Which of several hits to dodge."""

from rules.freakfest.catalog.vocabulary import DODGE
from rules.freakfest.character import DEATH
from rules.freakfest.effects import Effects
from rules.freakfest.encounter import Fighter, Finish, Hit
from rules.freakfest.tables import Dodge, dodge_result


def badness(hit: Hit) -> tuple[bool, bool, int, bool, int]:
    return hit.finish == Finish.FATAL, hit.finish == Finish.KNOCKOUT, hit.damage, hit.stuns, len(hit.inflicts)


def best_dodge(fighter: Fighter) -> Hit:
    """Return the hit whose dodge is likeliest to keep the fighter alive, then up, and then saves most."""
    hits = sorted(fighter.pending, key=badness, reverse=True)
    if len(hits) == 1:
        return hits[0]
    rolls, effects = fighter.d20(DODGE).outcomes(), fighter.effects

    def prospects(hit: Hit) -> tuple[int, ...]:
        left = {result: _health_left(fighter, effects, hit, result) for result in Dodge}
        ends = [(left[dodge_result(roll, hit.kind, hit.total)], ways) for roll, ways in rolls]
        alive, up = (sum(ways for health, ways in ends if health > floor) for floor in (DEATH, 0))
        return alive, up, sum(health * ways for health, ways in ends)

    return max(hits, key=prospects)


def _health_left(fighter: Fighter, effects: Effects, dodged: Hit, result: Dodge) -> int:
    """Return the health that all the coming hits would leave, if every knockout and kill were allowed."""
    health = fighter.character.health
    for hit in fighter.pending:
        met = result if hit is dodged else Dodge.FAILED
        damage = {Dodge.CLEAN: 0, Dodge.HALF: hit.damage - hit.damage // 2}.get(met, hit.damage)
        health -= effects.damage_taken(damage, is_hit=True)
        if hit.finish and met == Dodge.FAILED:
            health = min(health, DEATH if hit.finish == Finish.FATAL else 0)
    return health
