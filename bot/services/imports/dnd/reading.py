"""From JSON or a stat block to records."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields
from functools import partial
from itertools import islice

from bot.services.imports.dnd.beyond import is_beyond, read_beyond
from bot.services.imports.dnd.creatures import Creature
from bot.services.imports.dnd.documents import Node, read_json
from bot.services.imports.dnd.foundry import is_foundry, read_foundry
from bot.services.imports.dnd.monsters import is_monster, read_monster
from bot.services.imports.dnd.statblocks import is_stat_block, read_stat_block, split_blocks
from bot.services.imports.records import Problems, Record, Spreadsheet, first_few, refusal_at
from bot.sheet_kinds import DND
from rules.characters.build import Build
from rules.names import fold
from rules.refusal import Refusal

MOST_CREATURES = 1000
#: What such a file says of a sheet. It has no say in the rest, such as the portrait.
_STATED = [field.name for field in fields(Build) if field.name not in ("portrait", "memories")]
#: A key by which each is known.
_OTHER_TOOLS = {
    "monster": "5e.tools",
    "str": "5e.tools",
    "Abilities": "Improved Initiative",
    "strPoints": "Tetra-cube",
}
_READERS = ((is_beyond, read_beyond), (is_foundry, read_foundry), (is_monster, read_monster))
#: Where services put the thing itself.
_WRAPPERS = ("data", "character", "results", "fields", "monsters")
_OPENS_JSON = re.compile(r'\{\s*+["}]|\[\s*+[\[{]')
_LEADING_COMMENTS = re.compile(r"\A(?:(?://|#|/\*)[^\r\n]*+\s*+)++")
_WHAT_FITS = (
    "Send a D&D Beyond character, a Foundry dnd5e actor, or monsters from 5e-database or Open5e. "
    "Or copy its stat block into /character paste."
)


def json_in(text: str) -> str | None:
    """The text without any code fence or comment above it, if it is meant as JSON."""
    bare = text.strip().lstrip("\ufeff")
    if bare.startswith("```"):
        bare = bare.strip("`").removeprefix("json").strip()
    bare = _LEADING_COMMENTS.sub("", bare)
    return bare if _OPENS_JSON.match(bare) or bare[:1] + bare[-1:] in ("{}", "[]") else None


def read_documents(text: str, file: Spreadsheet) -> None:
    documents = list(islice((d for whole in read_json(text) for d in _unwrapped(whole)), MOST_CREATURES + 1))
    if not documents:
        raise Refusal(f"That JSON is an empty list. {_WHAT_FITS}")
    if not any(fits(document) for document in documents for fits, _ in _READERS):
        raise _unknown(documents[0])
    places = [_place(document, n if documents[1:] else None) for n, document in enumerate(documents, 1)]
    _gather([(place, partial(_read, each)) for place, each in zip(places, documents, strict=True)], file)


def stat_blocks_in(text: str) -> list[tuple[int, str]]:
    blocks = split_blocks(text)
    return blocks if blocks and is_stat_block(blocks[0][1]) else []


def read_stat_blocks(text: str, file: Spreadsheet) -> bool:
    """False if the text is nothing like one."""
    blocks = stat_blocks_in(text)
    _gather([(f"Line {line:,}", partial(read_stat_block, block)) for line, block in blocks], file)
    return bool(blocks)


def _gather(readers: Sequence[tuple[str, Callable[[], Creature]]], file: Spreadsheet) -> None:
    if len(readers) > MOST_CREATURES:
        raise Refusal(f"That file has over {MOST_CREATURES:,} creatures. Split it, and import each part.")
    seen, repeated = set(), []
    with Problems() as problems:
        for place, read in readers:
            with problems.noted():
                try:
                    record = _record(read(), place)
                except Refusal as refusal:
                    raise refusal_at(place, None, refusal) from None
                # A search of Open5e finds the same name in several books.
                if record.monster and fold(record.name) in seen:
                    repeated.append(record.name)
                else:
                    file.characters.append(record)
                seen.add(fold(record.name))
    if repeated:
        names = first_few(list(dict.fromkeys(repeated)), 5)
        file.notices.append(f"{names}: The file has several of that name, and only the first is taken.")


def _record(creature: Creature, place: str) -> Record:
    build, notes = creature.build, tuple(dict.fromkeys(creature.notes))
    values = {field: getattr(build, field) for field in _STATED}
    return Record(DND, build.name, values, None, place, {}, notes, monster=creature.monster, whole=True)


def _unwrapped(document: Node) -> Iterator[Node]:
    wrapped = [document[key].value for key in _WRAPPERS if isinstance(document[key].value, dict | list)]
    if isinstance(document.value, list):
        for each in document.value:
            yield from _unwrapped(Node(each))
    elif wrapped and not ("name" in document or "type" in document or document["success"].value is False):
        yield from _unwrapped(Node(wrapped[0]))
    else:
        yield document


def _read(document: Node) -> Creature:
    for fits, read in _READERS:
        if fits(document):
            return read(document)
    raise Refusal("It is not a character or a monster.")


def _place(document: Node, number: int | None) -> str:
    name = document["name"].text[:40]
    return (f"Entry {number:,} ({name})" if name else f"Entry {number:,}") if number else name or "The file"


def _unknown(document: Node) -> Refusal:
    keys = [key[:30] for key, _ in islice(document.items(), 50)]
    if document["success"].value is False:
        return Refusal(
            "That JSON is D&D Beyond’s refusal, and has no character in it. "
            "Set the character’s privacy to Public, and save the page again."
        )
    if {"index", "name", "url"} == set(keys):
        return Refusal("That JSON only lists names. Open one monster’s own address, and save that.")
    if tool := next((tool for key, tool in _OTHER_TOOLS.items() if key in keys), None):
        return Refusal(
            f"That looks like {tool}’s JSON, which the bot does not read. "
            "Paste the stat block into /character paste."
        )
    shape = f"It has the keys {first_few(keys, 6)}." if keys else "It holds no named values."
    return Refusal(f"That JSON is of an unknown shape. {shape} {_WHAT_FITS}")
