"""A move that was made ahead, and what it comes to when its turn arrives."""

from collections.abc import Iterator
from contextlib import suppress

from bot.referee.match import Match, Orders, Plan
from rules.asks import Answer, Ask, Field
from rules.refusal import Refusal


def plan_of(ask: Ask, answer: Answer, confirmed: bool = False) -> Plan:
    """Return the plan for an answer. Refuses an illegal one."""
    settled = ask.settle(answer)
    fields = ask.option(settled.choice).fields
    # A lone target stays the target: a default that changed with the field could strike someone else.
    kept = {field.name for field in fields if field.default is None} | answer.details.keys()
    details = {name: values for name, values in settled.details.items() if name in kept}
    foes = {foe: foe in it.others for it in fields for foe in settled.many(it.name) if foe in it.foes}
    plan = Plan(ask.key, Answer(settled.choice, details), foes=tuple(foes), roams=all(foes.values()))
    plan.caution, plan.confirmed = ask.warning(settled), confirmed
    return plan


def answer_of(plan: Plan, ask: Ask, match: Match, orders: Orders) -> Answer:
    """Return the plan's answer, against other foes if it must be and may. Refuses with the reason."""
    fields = ask.option(plan.answer.choice).fields
    target = next((it for it in fields if {*plan.answer.many(it.name)} & {*plan.foes}), None)
    if target is None:
        return _as_foreseen(plan, ask, plan.answer)
    named = plan.answer.many(target.name)
    fallen = [foe for foe in named if foe in plan.foes and foe not in target.foes]
    try:
        if fallen:
            raise Refusal(target.barred.get(fallen[0]) or f"{fallen[0]} is down, so your move waits for you.")
        return _as_foreseen(plan, ask, plan.answer)
    except Refusal:
        spare = target.foes if orders.retarget else target.others
        answers = _retargeted(plan.answer, target, fallen or list(plan.foes), spare)
        for answer in answers if match.retargets(orders, plan) else ():
            with suppress(Refusal):
                return _as_foreseen(plan, ask, answer)
        raise


def _retargeted(answer: Answer, target: Field, lost: list[str], foes: tuple[str, ...]) -> Iterator[Answer]:
    named = answer.many(target.name)
    kept, spare = [it for it in named if it not in lost], [it for it in foes if it not in named]
    for start in range(len(spare) + bool(kept)):
        yield Answer(
            answer.choice, answer.details | {target.name: (*kept, *spare[start : start + len(lost)])}
        )


def _as_foreseen(plan: Plan, ask: Ask, answer: Answer) -> Answer:
    """Refuses an answer that has come to risk something new, as a gun that has jammed does."""
    if (caution := ask.warning(answer)) and caution != plan.caution:
        raise Refusal(caution)
    return ask.settle(answer)
