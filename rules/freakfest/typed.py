"""An attack as a slash command gives it."""

from rules.asks import Answer, Ask, Field
from rules.names import fold
from rules.refusal import Refusal


def typed_attack(ask: Ask, targets: str, weapon: str | None, hits: int | None, trick: bool) -> Answer:
    """`targets` has commas between names. The ask judges whether the answer is legal."""
    fields = {field.name: field for field in ask.option("attack").fields}
    if trick and "trick" not in fields:
        raise Refusal("A Trick Shot needs a rank that gives one, and a weapon that the rank covers.")
    if "hits" not in fields:
        if hits not in (None, 1):
            raise Refusal(f"Your attacks have 1 hit, not {hits}.")
        hits = None
    names = _split(targets, fields["target"])
    return Answer.of("attack", target=names, weapon=weapon, hits=hits, trick="yes" if trick else None)


def _split(typed: str, target: Field) -> list[str]:
    """A name may hold a comma itself, so the longest run of parts that spells one is taken first."""
    known = {fold(name): name for name in [*(choice.value for choice in target.choices), *target.barred]}
    parts, names = typed.split(","), []
    while parts:
        used = next((n for n in range(len(parts), 1, -1) if fold(",".join(parts[:n])) in known), 1)
        names.append(",".join(parts[:used]).strip())
        del parts[:used]
    return [name for name in names if name]
