"""The rolls, choices and unknown facts that a result can turn on, and what follows from each answer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from rules.asks import Choice
from rules.entries import Entry, Sum, Term, Told, Tone
from rules.names import counted
from rules.table import Table
from rules.whiff.melee import DAMAGE_DICE, Fighter, Role, opening
from rules.whiff.state import Question, Topic, Whiff

ORDINARY = "ordinary"
EQUAL = "equal"
_WEAPON_SAVE = 4


@dataclass(frozen=True, slots=True)
class Matter:
    """A question and its consequence. Its texts may name `{you}`, `{foe}` and `{name}`, whom it is about."""

    prompt: str
    labels: Mapping[str, str]
    follow: Callable[[Whiff, Fighter, str, Table], None]


def roll_die(sides: int, by: Fighter, table: Table, *terms: Term) -> Sum:
    return Sum.of(sides, (table.roll(sides, by.name),), *terms)


def one_of_the_two(whiff: Whiff, question: str, table: Table, news: str) -> str:
    """The name of either fighter, at even chances. `news` goes on from it."""
    you, foe = whiff.melee.you, whiff.melee.foe
    roll = roll_die(6, you, table)
    name = you.name if roll.total <= 3 else foe.name
    faces = f"1–3 {you.name}, 4–6 {foe.name}"
    told = Told(lead=opening(f"{name} {news}"), working=f"{faces}:")
    table.say(Entry(None, f"{question} ({faces})", Tone.ROLL, roll, outcome=name, told=told))
    return name


def duration(whiff: Whiff, sides: int, text: str, table: Table) -> int:
    roll = roll_die(sides, whiff.melee.you, table)
    rounds = counted(roll.total, "round")
    told = Told(lead=f"{text} {rounds}", working="rounds")
    table.say(Entry(None, text, Tone.CLOCK, roll, outcome=rounds, told=told))
    return roll.total


def wound(fighter: Fighter, text: str, table: Table) -> None:
    roll = roll_die(6, fighter, table)
    told = Told(lead=opening(f"{fighter.name} takes {roll.total} damage"), working=f"{fighter.name} {text}:")
    table.say(Entry(fighter.name, text, Tone.HIT, roll, outcome=f"{roll.total} damage", told=told))


def settle(whiff: Whiff, topic: Topic, about: Role, known: str | None, table: Table) -> None:
    """Play out what follows from a known answer. With none, leave the question open."""
    matter, melee = _MATTERS[topic], whiff.melee
    if known is not None:
        matter.follow(whiff, melee.fighter(about), known, table)
        return
    prompt = matter.prompt.format(you=melee.you.name, foe=melee.foe.name, name=melee.fighter(about).name)
    choices = tuple(Choice(value, melee.tell(label)) for value, label in matter.labels.items())
    whiff.questions.append(Question(topic, about, prompt, choices))


def yes_or_no(fact: bool | None) -> str | None:
    return None if fact is None else "yes" if fact else "no"


def _helm(whiff: Whiff, fighter: Fighter, worn: str, table: Table) -> None:
    if worn == "yes":
        table.say(Entry(fighter.name, "is unhurt, but fights on without a helm"))
    else:
        wound(fighter, "takes it on a bare head", table)


def _hit_dice(whiff: Whiff, you: Fighter, lesser: str, table: Table) -> None:
    if lesser == EQUAL:
        question = "Equal Hit Dice, so chance decides"
        name = one_of_the_two(whiff, question, table, "loses the toss of equal Hit Dice")
    else:
        name = whiff.melee.fighter(Role(lesser)).name
    table.say(Entry(name, "is the one sent reeling", Tone.MISHAP))


def _tooth(whiff: Whiff, you: Fighter, choice: str, table: Table) -> None:
    if choice == "keep":
        table.say(Entry(you.name, "holds the tooth in place, and hopes for a healer"))
        return
    text = whiff.melee.tell("spits the tooth at {foe}")
    when, rounds = ("this", 0) if whiff.rounds_past else ("next", 1)
    table.say(Entry(you.name, text, Tone.BOON, outcome=f"+4 to hit {when} round"))
    whiff.leave(
        "{you} has +4 to hit {foe}", rounds, "{you} has +4 to hit {foe} this round, and then it ends."
    )


def _opening(whiff: Whiff, you: Fighter, choice: str, table: Table) -> None:
    if choice == "hold":
        table.say(Entry(you.name, "holds back and keeps the weapon", Tone.MISS, outcome="a plain miss"))
        return
    table.say(Entry(you.name, whiff.melee.tell("buries the weapon in {foe}, and loses it"), Tone.HIT))
    settle(whiff, Topic.DAMAGE_DIE, Role.YOU, None if you.damage_die is None else str(you.damage_die), table)


def _damage_die(whiff: Whiff, you: Fighter, die: str, table: Table) -> None:
    sides = int(die)
    lower, higher = sorted(table.roll(sides, you.name) for _ in range(2))
    roll = Sum.of(sides, (higher,), dropped=(lower,))
    text, outcome = "keeps the better of two damage rolls", f"{higher} damage, before bonuses"
    lead = opening(f"{you.name} deals {higher} damage")
    told = Told(lead=lead, rest=", before bonuses", working="the better of two")
    table.say(Entry(you.name, text, Tone.HIT, roll, outcome=outcome, told=told))


def _grit(whiff: Whiff, you: Fighter, choice: str, table: Table) -> None:
    table.say(Entry(you.name, "will spend the next round wiping away the grit"))
    ending = "{you} spends this round wiping away the grit, and then the AC penalty ends."
    whiff.leave("{you} is wiping away grit: AC 4 worse", 1, ending)


def _natural_weapons(whiff: Whiff, foe: Fighter, natural: str, table: Table) -> None:
    if natural == "yes":
        wound(foe, "has no weapon to drop, and is hurt instead", table)
    else:
        table.say(Entry(foe.name, "is disarmed", Tone.MISHAP))


def _ceiling(whiff: Whiff, you: Fighter, ceiling: str, table: Table) -> None:
    if ceiling == "yes":
        table.say(Entry(None, "The weapon sticks in the ceiling, and starts to work loose."))
        return
    nearby = (you.name, whiff.melee.foe.name, *whiff.melee.bystanders)
    roll = roll_die(len(nearby), you, table)
    target = nearby[roll.total - 1]
    faces = ", ".join(f"{face} {name}" for face, name in enumerate(nearby, 1))
    told = Told(lead=f"It will come down at {target}", rest=", as there is no ceiling", working=f"{faces}:")
    text = f"No ceiling, so it will come down at ({faces})"
    table.say(Entry(None, text, Tone.ROLL, roll, outcome=target, told=told))
    assert whiff.effect
    whiff.effect.ending = f"{you.name}'s weapon falls at {target}. The moderator rules on whether it hits."


def _magic(whiff: Whiff, fighter: Fighter, bonus: str, table: Table) -> None:
    if bonus == ORDINARY:
        table.say(Entry(fighter.name, "is left holding a broken weapon", Tone.MISHAP))
        return
    save = roll_die(6, fighter, table, Term(int(bonus), "magic"))
    tone, outcome = (Tone.BOON, "it holds") if save.total >= _WEAPON_SAVE else (Tone.MISHAP, "it breaks")
    lead = opening(f"{fighter.name}'s magic weapon {outcome.removeprefix('it ')}")
    told = Told(lead=lead, working=f"it needs {_WEAPON_SAVE} or more:")
    table.say(Entry(fighter.name, "rolls the magic weapon's save", tone, save, outcome=outcome, told=told))


_MATTERS = {
    Topic.HELM: Matter("Was {name} wearing a helm?", {"yes": "Helm", "no": "No helm"}, _helm),
    Topic.HIT_DICE: Matter(
        "Who has fewer Hit Dice?", {"you": "{you}", "foe": "{foe}", EQUAL: "Equal"}, _hit_dice
    ),
    Topic.TOOTH: Matter(
        "What does {name} do with the tooth?", {"spit": "Spit it out", "keep": "Keep it"}, _tooth
    ),
    Topic.OPENING: Matter("Does {name} take the opening?", {"swing": "Swing", "hold": "Hold back"}, _opening),
    Topic.DAMAGE_DIE: Matter(
        "What is {name}'s damage die?", {str(sides): f"d{sides}" for sides in DAMAGE_DICE}, _damage_die
    ),
    Topic.GRIT: Matter("{name} can give up a round to see again.", {"wipe": "Wipe eyes"}, _grit),
    Topic.NATURAL_WEAPONS: Matter(
        "What does {name} fight with?", {"no": "A held weapon", "yes": "Natural weapons"}, _natural_weapons
    ),
    Topic.CEILING: Matter("Is there a ceiling?", {"yes": "Ceiling", "no": "Open sky"}, _ceiling),
    Topic.MAGIC: Matter(
        "Is {name}'s weapon magic?",
        {ORDINARY: "Not magic", "0": "Magic +0", "1": "Magic +1", "2": "Magic +2", "3": "Magic +3 or more"},
        _magic,
    ),
}
