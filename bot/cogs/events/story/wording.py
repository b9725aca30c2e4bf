"""The referee's words, as a chapter has them."""

import re
from dataclasses import replace

from bot.views.text import escape
from rules.entries import Entry
from rules.freakfest.loot import SECRET

_SECRET = "something secret"
_PHRASES = [
    (re.compile(r", for a moderator to rule on$"), ""),
    (re.compile(r"tries something else"), "improvises"),
    (re.compile(r"^No side has won\.$"), "The fight ends undecided."),
    (re.compile(r"^One side is left standing: .*? \((.* and .*)\)\.$"), r"\1 are left standing."),
    (re.compile(r"^One side is left standing: .*? \((.*)\)\.$"), r"\1 is left standing."),
]
_FALL = re.compile(r" · (?:(−?\d+ → −?\d+), |now )\**(Dead|Unconscious)\**")
_FATES = {"Dead": "dies", "Unconscious": "is knocked out"}


def reworded(entry: Entry) -> Entry:
    """Return one of the bot's own entries with no word of moderators or sides."""
    told = entry.told and replace(entry.told, lead=_plain(entry.told.lead))
    return replace(entry, text=_plain(entry.text), told=told, advice="")


def unbracketed(words: str) -> str:
    """Return plain words or Markdown with words for each thing that may not be named."""
    return words.replace(escape(SECRET), _SECRET).replace(SECRET, _SECRET)


def with_fall_told(lines: str, name: str) -> str:
    """Return an exchange with a sentence for its fall, and the figures of that in small print."""
    line, *rest = lines.split("\n")
    if (fall := _FALL.search(line)) is None:
        return lines
    line = line[: fall.start()] + line[fall.end() :]
    is_said = re.search("is (killed|knocked out) by", line)
    line += "." if is_said else f". {escape(name)} {_FATES[fall[2]]}."
    return "\n".join([line, *rest, *([f"-# Health {fall[1]}"] if fall[1] else [])])


def _plain(words: str) -> str:
    for phrase, new in _PHRASES:
        words = phrase.sub(new, words)
    return words
