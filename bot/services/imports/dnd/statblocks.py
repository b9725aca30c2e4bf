"""Stat blocks of 2014 and 2024: plain, in Markdown, or copied from a web page or a PDF."""

import html
import re
import unicodedata
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise

from bot.services.imports.dnd.creatures import SIZE_WORD, TYPE_WORD, Creature, slots_in
from bot.services.imports.grid import tidy
from rules.characters.classes import CLASSES
from rules.characters.typed import INITIATIVE, read_classes
from rules.names import plain_minus, signed
from rules.refusal import Refusal
from rules.sheet import ABILITY_WORDS, Ability, ClassLevels

MOST_LINES = 100_000
_FLAGS = re.IGNORECASE | re.MULTILINE | re.ASCII
_HYPHENATION = re.compile(r"(?<=[a-z])[-\xad]\n(?=[a-z])|\xad")
#: In the order in which they are taken out.
_MARKUP = (
    (re.compile(r"<(?:br|/p|/div|/li|/tr|/h[1-6])\b[^<>]{0,200}>"), "\n"),
    (re.compile(r"</?[a-z][^<>]{0,200}>|\]\([^()\s]{0,300}\)|^(?:```|\{\{|\}\}).*|::", re.MULTILINE), " "),
    (re.compile(r"[*_\\\[\]`]"), ""),
    (re.compile(r"[|>#•]|:?-{2,}+:?|:-:"), " "),
    (re.compile(r"^ *+- (?![0-9])", re.MULTILINE), ""),
    # D&D Beyond's banner, between the name and the size.
    (
        re.compile(r"(?:\blegacy )?this doesn.t reflect the latest rules and lore\.?(?: learn more)?", re.I),
        "",
    ),
    (re.compile(r"^ *+(?:legacy|learn more) *$", _FLAGS), ""),
    # Small capitals come out of a PDF with a gap after the first letter.
    (re.compile(r"\b(S(?= tr\b)|D(?= ex\b)|C(?= on\b| ha\b)|I(?= nt\b)|W(?= is\b)) ", re.I), r"\1"),
)
_AC = re.compile(r"\b(?:armou?r\sclass|AC)\s?[:.=]?\s([0-9]{1,4})\b([^\n]{0,80})", _FLAGS)
_HP = re.compile(
    r"\b(?:hit\spoints|HP)\s?[:.=]?\s([0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,9})\b([^\n]{0,80})", _FLAGS
)
#: What may follow either figure without changing it.
_AFTER_A_FIGURE = re.compile(
    r"[;,.]? ?(?:$|\(|initiative|hit points|hp|speed|ac\b|armou?r class|str)", _FLAGS
)
_KIND = re.compile(
    rf"\b(?:{SIZE_WORD})(?: or \w+)?,? (?:swarm of \w+ )?(?:{TYPE_WORD})s?\b.*|^(?:{SIZE_WORD})\b.*,.*",
    _FLAGS,
)
#: What web pages put beside a name.
_NOT_THE_NAME = re.compile(
    r"^name ?: ?|\blegacy\b(?: this does.*)?$|^(?:\S+ )?p\.? ?[0-9]+$|^source:.*"
    r"|(?:^|[ (,])(?:CR|challenge(?: rating)?):? ?[0-9].*",
    _FLAGS,
)
_SENTENCE = re.compile(r"(?:\S++ ){3}.*[.!?][\"”]?$")
_RATING = re.compile(
    r"\b(?:challenge(?:\srating)?|CR)\s?:?\s([0-9]{1,2}(?:[/⁄][248]|\.[0-9]{1,3})?)\b(?! [0-9] ?\()", _FLAGS
)
_PROFICIENCY = re.compile(r"\b(?:proficiency bonus|PB):?\s\+([2-9])\b", _FLAGS)
_INITIATIVE = re.compile(r"\binitiative:?\s([+-][0-9]{1,2})\b", _FLAGS)
_STRENGTH = re.compile(r"\bstr(?:ength)?\b", _FLAGS)
_TOKEN = re.compile(r"[a-z]+|[+-] ?[0-9]{1,4}|\(?[0-9]{1,4}")
_TABLE_WORDS = {"mod", "mods", "modifier", "save", "saves", "score", "scores", "ability"}
_SAVES, _SKILLS = r"saving\sthrows?|saves", r"skills?"
_LABEL = re.compile(
    rf"\b(?:{_SAVES}|{_SKILLS}|damage|condition|vulnerabilities|resistances|immunities|gear|senses|languages"
    r"|challenge|CR|proficiency|traits|actions|initiative|speed|hit\spoints|armou?r\sclass)\b",
    _FLAGS,
)
_BONUS = re.compile(r"[\s,;.]*+([a-z]{2,20}(?:\s[a-z]{2,20}){0,2})[.:]?\s?([+-] ?[0-9]{1,2})\b", _FLAGS)
_TRAIT = re.compile(r"^([A-Z][A-Za-z'’ ]{1,40})(?: ?\([^()\n]{1,60}\))? ?[.:]", re.MULTILINE)
_MULTIATTACK = re.compile(r"\bMultiattack(?: ?\([^()]{1,60}\))? ?(?:[.:]|\s)")
_SUBCLASS = r"(?: \([a-z ]{1,32}\))?"
_CLASS = rf"(?:{'|'.join(CLASSES)})\b{_SUBCLASS}"
_LEVEL = r"(?:(?:level|lvl):? [0-9]{1,2}|[0-9]{1,2}(?:st|nd|rd|th)[ -]level)"
_IN_CLASS = (
    rf"(?:{_LEVEL} (?:[a-z-]{{1,20}} ){{0,3}}{_CLASS}|{_CLASS},? (?:{_LEVEL}|[0-9]{{1,2}}\b){_SUBCLASS})"
)
_CLASSES = re.compile(rf"(?:\bclass: )?\b({_IN_CLASS}(?: ?[,/] ?{_IN_CLASS}){{0,5}})", _FLAGS)
#: In lines: how far a block's size line and its Hit Points may be from its Armor Class.
_NEAR = 4
_LONGEST_LINE, _LONGEST_TABLE = 4000, 900


def split_blocks(text: str) -> list[tuple[int, str]]:
    """Each stat block in plain words, with the line that it begins on."""
    written_lines = re.sub(r"\r\n?", "\n", text).split("\n")
    if len(written_lines) > MOST_LINES:
        raise Refusal(f"That file has over {MOST_LINES:,} lines. Split it, and import each part.")
    lines = [(number, line) for number, written in enumerate(written_lines, 1) for line in _plain(written)]
    words = [line for _, line in lines]
    starts = [0, *islice(_starts(words), 1, None), len(lines)]
    blocks = [(lines[start][0], "\n".join(words[start:end])) for start, end in pairwise(starts) if lines]
    return [(number, _HYPHENATION.sub("", block)) for number, block in blocks]


def is_stat_block(block: str) -> bool:
    """Whether it has enough of one for the rest to be missed."""
    return bool(_AC.search(block) or _HP.search(block) or next(_score_tables(block), None))


def read_stat_block(block: str) -> Creature:
    armor, health = _AC.search(block), _HP.search(block)
    tables = list(islice(_score_tables(block), 2))
    if not armor or not health or not tables:
        wanted = {"Armor Class": armor, "Hit Points": health, "set of six scores, STR to CHA": tables}
        missing = " and no ".join(what for what, found in wanted.items() if not found)
        raise Refusal(f"The stat block has no {missing}. Copy all of it, from the name down.")
    if len(tables) > 1:
        raise Refusal(
            "There are two sets of scores. Begin each stat block with its name, size and Armor Class."
        )
    classes, head = _classes(block[: min(armor.start(), health.start())][-_LONGEST_LINE:])
    name, kind = _heading(head)
    creature = Creature.named(name, monster=not classes)
    creature.set_kind(kind, kind)
    rating, proficiency = _RATING.search(block), _PROFICIENCY.search(block)
    if classes:
        creature.set_classes(classes)
    else:
        creature.set_rating(rating[1] if rating else "", int(proficiency[1]) if proficiency else None)
    _take_scores(tables[0], creature)
    traits = {name: "" for name in _TRAIT.findall(block) if "multiattack" not in name.lower()}
    traits |= {"multiattack": block[found.end() :]} if (found := _MULTIATTACK.search(block)) else {}
    creature.take_traits(traits, slots_in(block.replace("\n", " ")))
    creature.state_ac(int(armor[1]), armor[2].partition("(")[2].partition(")")[0])
    creature.state_hp(int(health[1].replace(",", "")), health[2])
    for label, found in (("AC", armor), ("HP", health)):
        if not _AFTER_A_FIGURE.match(found[2]):
            creature.notes.append(f"{label} is read as {found[1]}, without “{found[2].strip()}”.")
    for ability, figures in tables[0].items():
        if figures[2:]:
            creature.state_save(ability, figures[2])
    _take_bonuses(block, creature)
    return creature


def _classes(head: str) -> tuple[tuple[ClassLevels, ...], str]:
    """Return the classes that the lines above the figures state, and those lines without them."""
    for found in _CLASSES.finditer(head):
        # In the first line, a number after a class tells one of several apart: Cult Warlock 2.
        if "\n" in head[: found.start()] or re.search(_LEVEL, found[1], _FLAGS):
            with suppress(Refusal):
                rest = head[: found.start()].rstrip(" ,(-") + head[found.end() :].lstrip(")")
                return read_classes(found[1].replace(", level", " level")), rest if found.start() else head
    return (), head


def _plain(written: str) -> list[str]:
    if not written.strip():
        return []
    text = plain_minus(unicodedata.normalize("NFKC", tidy(html.unescape(written))))
    for markup, plain in _MARKUP:
        text = markup.sub(plain, text)
    return [line for part in text.split("\n") if (line := " ".join(part.split()))]


def _starts(lines: list[str]) -> Iterator[int]:
    """Prose may begin a line with an AC too, but has no Hit Points line below it."""
    floor = 0
    for at, line in enumerate(lines):
        if _AC.match(line) and any(map(_HP.match, lines[max(floor, at - 1) : at + _NEAR])):
            above = range(at - 1, max(floor, at - _NEAR) - 1, -1)
            yield max(floor, next((n for n in above if _KIND.match(lines[n][:200])), at) - 1)
            floor = at + 1


def _heading(text: str) -> tuple[str, str]:
    """The name, and the words for size and type."""
    kinds = [found for found in _KIND.finditer(text) if found.start()]
    above = text[: kinds[-1].start()] if kinds else "" if _KIND.match(text) else text
    names = [name for line in above.split("\n") if (name := _NOT_THE_NAME.sub("", line).strip(" :-"))]
    if not names:
        raise Refusal("The stat block has no name. Put one on the first line.")
    names = [name for name in names if not _SENTENCE.match(name)] or names
    return (names[-1], kinds[-1][0]) if kinds else (names[0], "")


def _score_tables(block: str) -> Iterator[dict[Ability, list[int]]]:
    for found in _STRENGTH.finditer(block):
        if table := _score_table(block[found.start() : found.start() + _LONGEST_TABLE].lower()):
            yield table


def _score_table(text: str) -> dict[Ability, list[int]] | None:
    """For each ability its score, then any modifier and save. Names come singly or in rows."""
    table: dict[Ability, list[int]] = {}
    waiting: deque[Ability] = deque()
    latest: list[int] = []
    stray = surplus = False
    for token in (found[0] for found in _TOKEN.finditer(text)):
        if ability := ABILITY_WORDS.get(token):
            if ability in table or ability in waiting:
                break
            waiting.append(ability)
        elif token.isalpha():
            if token not in _TABLE_WORDS:
                break
        elif waiting and token.isdecimal() and int(token):
            latest = table[waiting.popleft()] = [int(token)]
            stray = False
        elif table:
            latest.append(int(token.lstrip("(").replace(" ", "")))
            # A bare number that is no modifier, and has one after it, is a score too many.
            surplus |= stray and not token.isdecimal()
            stray = token.isdecimal() and latest[1:] != [latest[0] // 2 - 5]
        else:
            break
    if len(table) < len(Ability):
        return None
    others = max(len(figures) for figures in table.values() if figures is not latest)
    if others == 1 and len(latest) in (7, 13):
        # The modifiers, and then the saves, have a row of their own.
        rows = latest[1:]
        return {ability: [figures[0], *rows[at::6]] for at, (ability, figures) in enumerate(table.items())}
    neighbors = pairwise(figure for figures in table.values() for figure in figures)
    if surplus or (stray and others == 1 and any(tens <= 3 and ones <= 9 for tens, ones in neighbors)):
        raise Refusal("There are more than six scores. Look for one that a space has split, such as 1 5.")
    # Numbers after the table, such as a page's, are not the last ability's.
    del latest[others:]
    return table


def _take_scores(table: dict[Ability, list[int]], creature: Creature) -> None:
    for ability, (score, *bonuses) in table.items():
        creature.build.set_score(ability, score)
        modifier = score // 2 - 5
        if bonuses and bonuses[0] != modifier:
            creature.notes.append(
                f"{ability.name} {score} is written with {signed(bonuses[0])}. "
                f"The score is taken, which gives {signed(modifier)}."
            )


def _take_bonuses(block: str, creature: Creature) -> None:
    for name, bonus in _listed(block, _SAVES, "saves", creature):
        if name in ABILITY_WORDS:
            creature.state_save(ABILITY_WORDS[name], bonus)
        else:
            creature.notes.append(f"The save “{name}” is unclear, and is left out.")
    for name, bonus in _listed(block, _SKILLS, "skills", creature):
        creature.state_skill(name, bonus)
    if initiative := _INITIATIVE.search(block):
        creature.state_skill(INITIATIVE, int(initiative[1]))


def _listed(block: str, label: str, what: str, creature: Creature) -> Iterator[tuple[str, int]]:
    """The bonuses after a label, however their lines are wrapped."""
    labelled = rf"\b(?:{label})\b:?(?={_BONUS.pattern})"
    opening_a_line = rf"^(?=(?-i:[A-Z]))(?:{label})\b:?(?!:?\s(?:[0-9]|none|DC))"
    found = re.search(labelled, block, _FLAGS) or re.search(opening_a_line, block, _FLAGS)
    if not found:
        return
    text, at = _LABEL.split(block[found.end() : found.end() + _LONGEST_TABLE])[0], 0
    while item := _BONUS.match(text, at):
        yield " ".join(item[1].lower().split()), int(item[2].replace(" ", ""))
        at = item.end()
    line, _, below = text[at:].partition("\n")
    if rest := line.strip(" ,;.-") or (below.partition("\n")[0] if line.endswith(",") else ""):
        creature.notes.append(f"Of the {what}, “{rest[:60]}” is unclear, and is left out.")
