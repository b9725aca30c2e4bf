"""An attack as a slash command gives it, and what its author may have overlooked."""

from rules.asks import Answer, Ask
from rules.freakfest.encounter import Fighter
from rules.freakfest.tactics import usable_weapons
from rules.names import listing, split_names
from rules.refusal import Refusal


def typed_attack(
    ask: Ask, targets: str, weapon: str | None, hits: int | None, trick: bool, knockout: bool | None = None
) -> Answer:
    """`targets` has commas between names. The ask judges whether the answer is legal."""
    fields = {field.name: field for field in ask.option("attack").fields}
    if trick and "trick" not in fields:
        raise Refusal("A Trick Shot needs a rank that gives one, and a weapon that the rank covers.")
    if "knockout" not in fields:
        if knockout:
            raise Refusal("A knockout needs a rank that gives one.")
        knockout = None
    if "hits" not in fields:
        if hits not in (None, 1):
            raise Refusal(f"Your attacks have 1 hit, not {hits}.")
        hits = None
    target = fields["target"]
    names = split_names(targets, [*(choice.value for choice in target.choices), *target.barred])
    finish = None if knockout is None else "yes" if knockout else "no"
    return Answer.of(
        "attack", target=names, weapon=weapon, hits=hits, trick="yes" if trick else None, knockout=finish
    )


def weapon_reminder(attacker: Fighter) -> str:
    """Return a reminder for an attack that names no weapon. "" if there was none to use."""
    weapons = listing(usable_weapons(attacker.arms()), "or")
    advice = f"You could have used {weapons}: name it under weapon."
    return f"With no weapon named, that was a punch. {advice}" if weapons else ""
