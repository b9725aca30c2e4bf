"""Turns what phones and web pages produce into the plain characters of the notation."""

import unicodedata
from collections.abc import Sequence

from rules.names import MINUS_SIGNS

_MEANT = {
    "-": MINUS_SIGNS + "ー",
    "+": "➕˖✚",
    "*": "×✕✖⨯∗⋅·∙⁎",
    "/": "÷∕⁄➗⧸",
    ">=": "≥⩾≧",
    "<=": "≤⩽≦",
    "!=": "≠",
    "[": "【",
    "]": "】",
    "": "\N{VARIATION SELECTOR-15}\N{VARIATION SELECTOR-16}\N{COMBINING ENCLOSING KEYCAP}",
}
_PLAIN = {lookalike: plain for plain, lookalikes in _MEANT.items() for lookalike in lookalikes}
# Superscripts and fractions also decompose into digits, but 1d6² is not 1d62.
_RESTYLED = ("<wide>", "<small>", "<font>")


def plain(typed: str) -> tuple[str, Sequence[int]]:
    """The plain lower-case text, and where each of its characters, and its end, was typed."""
    if typed.isascii():
        return typed.lower(), range(len(typed) + 1)
    meant = [_meant(character) for character in typed]
    origins = [index for index, characters in enumerate(meant) for _ in characters]
    return "".join(meant), [*origins, len(typed)]


def _meant(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    match unicodedata.category(character):
        case "Pd":
            return "-"
        case "Nd":
            return str(unicodedata.decimal(character))
        case "Cf":
            return ""
    if unicodedata.decomposition(character).startswith(_RESTYLED):
        character = unicodedata.normalize("NFKC", character)
    return character.lower()
