"""Answers as one line of text, such as `attack Ben, Knife` or `attack target: Ben, weapon: Knife`."""

import re

from rules.asks import Answer, Ask, Choice, Field, Option
from rules.names import fold, most_parts
from rules.refusal import Refusal

#: Stands for a comma, unless it is part of a name.
_WITH = re.compile(r"\swith\s", re.IGNORECASE)
#: Enough to name every seat of the largest match, and all that can go with them.
MOST_DETAILS = 60


def read_answer(ask: Ask, text: str) -> Answer:
    """What a line says. `Ask.settle` judges whether it is legal."""
    option, rest = _split_option(ask, text)
    details: dict[str, tuple[str, ...]] = {}
    if not any(fold(choice.value) in fold(rest) for choice in _choices(option) if _WITH.search(choice.value)):
        rest = _WITH.sub(", ", rest)
    parts = [part.strip() for part in rest.split(",") if part.strip()]
    if len(parts) > MOST_DETAILS:
        raise Refusal(f"A move can list {MOST_DETAILS} things at most, and that lists {len(parts)}.")
    while parts:
        field, value, used = _read_detail(option, parts, details)
        details[field.name] = (*details.get(field.name, ()), value)
        del parts[:used]
    return Answer(option.value, details)


def spelled_answers(ask: Ask, with_secrets: bool = True) -> list[str]:
    """Legal answers as they would be typed: each option, with each value of the first detail it needs."""
    lines = []
    for option in ask.options:
        needed = [field for field in option.fields if field.fallback is None and field.choices]
        values = [[it.value for it in field.choices if with_secrets or not it.secret] for field in needed]
        if needed and all(values):
            others = "".join(
                f", {field.name}: {its[0]}" for field, its in zip(needed[1:], values[1:], strict=True)
            )
            lines += [f"{option.value} {value}{others}" for value in values[0]]
        else:
            lines.append(option.value)
    return [line for line in lines if _is_legal(ask, line)]


def _choices(option: Option) -> list[Choice]:
    return [choice for field in option.fields for choice in field.choices]


def _is_legal(ask: Ask, line: str) -> bool:
    try:
        ask.settle(read_answer(ask, line))
    except Refusal:
        return False
    return True


def _split_option(ask: Ask, text: str) -> tuple[Option, str]:
    """The option that the longest run of opening words names, and the rest of the line."""
    words = text.split()
    names = {fold(name) for option in ask.options for name in (option.value, option.label)}
    names |= {fold(name) for name in ask.barred}
    # Nobody types a name in more words than it has letters.
    for length in range(min(len(words), max(map(len, names))), 0, -1):
        opening = " ".join(words[:length]).rstrip(",:")
        if fold(opening) in names:
            return ask.option(opening), " ".join(words[length:])
    return ask.option(text), ""


def _read_detail(
    option: Option, parts: list[str], given: dict[str, tuple[str, ...]]
) -> tuple[Field, str, int]:
    """The field that the next part fills, its value, and how many parts it took: names may hold commas."""
    label, colon, after = parts[0].partition(":")
    labelled = colon and all(choice.value != parts[0] for choice in _choices(option))
    fields = [field for field in option.fields if labelled and fold(field.name) == fold(label)]
    first = after.strip() if fields else parts[0]
    if not fields:
        fields = [field for field in option.fields if len(given.get(field.name, ())) < field.most]
        fields.sort(key=lambda field: field.fallback is not None)
    if not fields:
        raise Refusal(f"{option.label} has no use for “{parts[0][:60]}”.")
    offered = [name for choice in _choices(option) for name in (choice.value, choice.label)]
    longest = most_parts([*offered, *(name for field in fields for name in field.barred)])
    for used in range(min(len(parts), longest), 0, -1):
        value = ", ".join([first, *parts[1:used]])
        for field in fields:
            if field.match(value) is not None:
                return field, value, used
    field, used = next((field for field in fields if field.free), fields[0]), 1
    # Free text under a label runs on to the next thing that can be recognised.
    while labelled and field.free and used < len(parts) and not _is_recognised(option, parts[used]):
        used += 1
    return field, ", ".join([first, *parts[1:used]]), used


def _is_recognised(option: Option, part: str) -> bool:
    label = fold(part.partition(":")[0])
    return any(fold(field.name) == label or field.match(part) is not None for field in option.fields)
