"""What a game asks, and what counts as an answer.

An ask lists options (attack, flee), and an option may need details (target, weapon). Buttons, private
panels, autocomplete and typed answers are all made from that one description.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from rules.names import find, fold, listing, suggest
from rules.refusal import Refusal

#: Words that stand for each other, where one of them is on offer.
_ALIKE = (("yes", "on", "true"), ("no", "off", "false"))
#: The value of a choice made ahead by which a player asks to be asked.
ASK_ME = "ask"
#: Counts as a choice made ahead, when a player has confirmed their move in spite of its `Ask.caution`.
CONFIRMED = ("confirmed", "yes")


class Incomplete(Refusal):
    """The option is legal, but a detail that it needs was left out."""


@dataclass(slots=True)
class Answer:
    choice: str
    details: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @classmethod
    def of(cls, choice: str, /, **details: str | int | Sequence[str] | None) -> Answer:
        """Details that are None are left out, as a slash command's unused options are."""
        return cls(
            choice,
            {
                name: (str(value),) if isinstance(value, str | int) else tuple(value)
                for name, value in details.items()
                if value is not None
            },
        )

    def one(self, name: str) -> str:
        """A detail's value, or "" if it has none."""
        values = self.many(name)
        return values[0] if values else ""

    def many(self, name: str) -> tuple[str, ...]:
        return self.details.get(name, ())

    def __str__(self) -> str:
        """The answer as it would be typed: `attack target: Ben, weapon: Knife`."""
        details = ", ".join(f"{name}: {value}" for name, values in self.details.items() for value in values)
        return f"{self.choice} {details}".strip()


@dataclass(slots=True)
class Choice:
    """One value of a field."""

    value: str
    label: str = ""
    note: str = ""
    #: Only the seat and moderators may know that it is on offer.
    secret: bool = False


@dataclass(slots=True)
class Field:
    """A detail of an option, such as its target."""

    name: str
    label: str
    choices: Sequence[Choice]
    #: What stands when nothing is given. None makes the field required, unless it has only one choice.
    default: tuple[str, ...] | None = None
    #: How many values it takes.
    most: int = 1
    #: Values that are not listed pass as typed, for the ask's `check` to judge.
    free: bool = False
    #: Why a value that a player might try is not on offer.
    barred: Mapping[str, str] = field(default_factory=dict)
    #: What a panel starts on, in plain sight. A typed answer that leaves the field out gets the default.
    opening: tuple[str, ...] = ()
    #: Of a target's choices, the foes who are still up. A plan against one who has since dropped does not
    #: play.
    foes: tuple[str, ...] = ()
    #: Those of the `foes` to whom such a plan goes instead, unless its player has said not to.
    others: tuple[str, ...] = ()
    #: It answers a later ask ahead of time, through `Ask.by_order`. The rules themselves never read it.
    ahead: bool = False
    #: What a player is told who plans a move and leaves that choice unmade.
    unsaid: str = ""

    @classmethod
    def order(cls, name: str, label: str, *choices: Choice, unsaid: str = "") -> Field:
        """Return a choice that can be made ahead, as part of a move or as a standing order."""
        ask_me = Choice(ASK_ME, "ask me", "Everyone waits for your answer")
        return cls(name, label, [*choices, ask_me], default=(), ahead=True, unsaid=unsaid)

    @classmethod
    def among(cls, name: str, label: str, values: Iterable[str], default: str | None = None) -> Field:
        return cls(name, label, [Choice(value) for value in values], None if default is None else (default,))

    @property
    def fallback(self) -> tuple[str, ...] | None:
        """The values that stand when none are given, or None if the player has to say."""
        if self.default is None and len(self.choices) == 1:
            return (self.choices[0].value,)
        return self.default

    def match(self, typed: str) -> str | None:
        return _match(typed, self.choices, self.barred, whole=self.free)

    def settle(self, typed: tuple[str, ...] | None) -> tuple[str, ...]:
        if typed is None or (not typed and self.default is None):
            if self.fallback is None:
                raise Incomplete(f"Name the {self.label.lower()}. {self._offer('')}")
            return self.fallback
        if len(typed) > self.most:
            raise Refusal(f"{self.label}: choose at most {self.most}, not {len(typed)}.")
        return tuple(self._settle_one(value) for value in typed)

    def _settle_one(self, typed: str) -> str:
        value = self.match(typed)
        if value is not None:
            return value
        if self.free:
            return typed
        raise Refusal(f"{self.label}: “{typed[:60]}” is not possible here. {self._offer(typed)}".strip())

    def _offer(self, typed: str) -> str:
        values = [choice.value for choice in self.choices]
        if len(values) > 3 and values == [str(n) for n in _run_from(values[0], len(values))]:
            return f"Choose from {values[0]} to {values[-1]}."
        return suggest(typed, values)


@dataclass(slots=True)
class Option:
    """One thing that can be done. `value` is a short word of the game's own, never a player's text."""

    value: str
    label: str
    note: str = ""
    fields: Sequence[Field] = ()
    #: It does not use the seat's move, so the move is asked for again.
    free: bool = False
    #: In a `Game.next_move`, it answers the reaction that opens the turn.
    reaction: bool = False


@dataclass(slots=True)
class Ask:
    #: Who must answer. None is the moderators.
    seat: str | None
    key: str
    prompt: str
    options: Sequence[Option]
    #: Spends nothing limited and kills nobody: for timeouts and `/mod skip`.
    safe: Answer
    #: Plays well: for NPCs, `/match auto` and simulations. None leaves the ask to a person.
    suggested: Answer | None
    #: The seat's move for the turn. It can be planned ahead, and is asked even with one option.
    main: bool = False
    #: A response to something else, such as a dodge or a reroll, which standing orders may cover.
    reaction: bool = False
    #: It comes first in the seat's own turn, so a timeout on it covers the main move as well.
    opens_turn: bool = False
    #: Only the seat may see the options and the answer.
    secret: bool = False
    #: Someone may die even on the safe answer, so a timeout calls the moderators instead.
    lethal: bool = False
    #: Why an option that a player might try is not on offer.
    barred: Mapping[str, str] = field(default_factory=dict)
    #: Judges what fields cannot: raises Refusal, or returns plain text that previews the answer.
    check: Callable[[Answer], str] | None = None
    #: For the character of a player who is not there, where the suggested answer risks too much.
    cautious: Answer | None = None
    #: In a game that can be played in rounds, the round of a move or of a reaction that waits for one.
    round: int = 0
    #: A main ask that chance has added to the turn, and one that comes after the turn's move.
    extra: bool = False
    follows: bool = False
    #: The turn has room for a second action, which can be planned too.
    has_second: bool = False
    #: What each choice made ahead comes to here, by its name and value. The first that was made counts.
    #: With None the player is asked.
    by_order: Mapping[tuple[str, str], Answer | None] = field(default_factory=dict)
    #: What stands in rounds where the player has said nothing. With None they are asked.
    unasked: Answer | None = None
    #: Says what a settled answer risks that its player may not know of. A move made ahead confirms that.
    caution: Callable[[Answer], str] | None = None
    #: What whoever plans this move should know first.
    notice: str = ""
    #: The option that a panel opens on, if not the first.
    opens_on: str = ""
    #: Play has come to rest: nobody is called or timed, and any seat may act through `edits.Act`.
    resting: bool = False
    #: It comes up all the time, so its options' notes are left to Help and not printed under the prompt.
    routine: bool = False

    @property
    def forced(self) -> bool:
        """Whether there is nothing to decide."""
        if self.main or len(self.options) > 1 or self.suggested is None:
            return False
        return all(len(field.choices) == 1 and field.default is None for field in self.options[0].fields)

    def option(self, typed: str) -> Option:
        value = _match(typed, self.options, self.barred)
        for option in self.options:
            if option.value == value:
                return option
        offer = suggest(typed, [option.value for option in self.options])
        raise Refusal(f"“{typed[:60]}” is not possible now. {offer}")

    def settle(self, answer: Answer) -> Answer:
        """The answer with every name spelled out and every default filled in. Refuses an illegal one."""
        option = self.option(answer.choice)
        details = {field.name: field.settle(answer.details.get(field.name)) for field in option.fields}
        for name, values in answer.details.items():
            if values and name not in details:
                raise Refusal(f"{option.label} takes no “{name}” here.")
        settled = Answer(option.value, details)
        if self.check:
            self.check(settled)
        return settled

    def passed_over(self, answer: Answer) -> str:
        """What a panel would have started on, where a typed answer has left that to a lesser default."""
        return " ".join(
            f"{field.label}: {listing(field.fallback)}, as you named none. "
            f"You could have used {listing(field.opening)}."
            for field in self.option(answer.choice).fields
            if field.fallback
            and field.opening not in ((), field.fallback)
            and field.name not in answer.details
        )

    def warning(self, answer: Answer) -> str:
        return self.caution(self.settle(answer)) if self.caution else ""

    def preview(self, answer: Answer) -> str:
        settled = self.settle(answer)
        return self.check(settled) if self.check else ""


def _run_from(first: str, length: int) -> range:
    return range(int(first), int(first) + length) if first.isdecimal() else range(0)


def _match(
    typed: str, offered: Sequence[Choice | Option], barred: Mapping[str, str], *, whole: bool = False
) -> str | None:
    """The offered value that was typed, by value or by label. Refuses a barred one with its reason."""
    if any(item.value == typed for item in offered):
        return typed
    values = {fold(item.label): item.value for item in offered if item.label}
    values |= {fold(item.value): item.value for item in offered}
    reasons = {fold(name): reason for name, reason in barred.items()}
    spelled = [*(name for item in offered for name in (item.label, item.value) if name), *barred]
    key = _key_meant(typed, values, spelled, whole)
    if key in reasons and key not in values:
        raise Refusal(reasons[key])
    return values.get(key) if key else None


def _key_meant(typed: str, values: Mapping[str, str], spelled: Sequence[str], whole: bool) -> str:
    """The folded name, of something offered or barred, that the text stands for."""
    key = fold(typed)
    for word in next((words for words in _ALIKE if key in words), ()):
        if word in values:
            return word
    if key.isdecimal():
        return typed.strip()  # folding drops a minus sign
    if whole or not key:
        return key
    if found := find(typed, {fold(name): name for name in spelled}.values()):
        return fold(found)
    # A beginning that fits several names will do if all that are on offer are names of one value.
    starting = [name for name in values if name.startswith(key)]
    return starting[0] if len({values[name] for name in starting}) == 1 else ""
