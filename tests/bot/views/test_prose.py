"""A post keeps its emphasis, and nothing else of Markdown."""

import re

import pytest

from bot.views.cards import TEXT_LIMIT
from bot.views.prose import quoted
from bot.views.text import advice, escape, length, linked


@pytest.mark.parametrize(
    "kept",
    [
        "*She ducks,* **hard**, __twice__, ~~thrice~~ ||and bites|| _softly_ ***now***",
        "See https://example.org/a_b_c~d for the map",
        "<:skull:123456789012345678> <a:fire:123456789012345678>",
        r"\*not emphasis\*",
        "*She said **no*** and ***No** she said* and **Run, *now*** and ***Never* again** and ___y___",
        "Map: <https://example.org/map> or https://example.org/x?a[]=1&b[c]=2",
    ],
)
def test_what_is_kept(kept):
    assert quoted(kept) == [f"> {kept}"]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("[a gift](https://example.org)", r"\[a gift\](https://example.org)"),
        ("-# attack d20 20", r"\-# attack d20 20"),
        ("# Round 9", r"\# Round 9"),
        (">>> all that follows", r"\>>> all that follows"),
        ("****** ||||", r"\*\*\*\*\*\* \|\|\|\|"),
        ("```", r"\`\`\`"),
        ("||never closed", r"\|\|never closed"),
        ("2 * 3 * 4 and snake_case_name", r"2 \* 3 \* 4 and snake\_case\_name"),
        ("**a ||b** c||", r"**a \|\|b** c\|\|"),
        ("</mod end:1>", r"\</mod end:1>"),
    ],
)
def test_what_is_escaped(typed, shown):
    assert quoted(typed) == [f"> {shown}"]


def test_every_line_is_quoted_and_closes_its_own_emphasis():
    assert quoted("**one\n\ntwo**\u2028three") == ["> **one**", "> ", "> **two**", "> three"]
    assert quoted("*a ||b \n c|| d*") == ["> *a ||b||* ", ">  *||c|| d*"]


@pytest.mark.parametrize("filler", ["x ", "x", "*", "😀"])
def test_a_spoiler_stays_one_where_a_long_line_is_broken(filler):
    lines = quoted(f"||{filler * (3000 // len(filler))} the killer is Bob|| and that is that")
    assert len(lines) > 1 and all(length(line) < TEXT_LIMIT for line in lines)
    assert [re.sub(r"\|\|.*?\|\|", "", line).strip("> ") for line in lines][-2:] == ["", "and that is that"]


def test_an_address_in_a_label_is_not_broken():
    assert escape("a_b https://example.org/a_b") == r"a\_b https://example.org/a_b"


def test_only_the_bots_own_words_become_command_links():
    ids = {"match log": 7, "setup": 8}
    assert linked(f"`/match log` {escape('`/match log`')}", ids) == r"</match log:7> \`/match log\`"
    assert advice("“/setup” is not it: /match log or /setup checks.", ids) == (
        "“/setup” is not it: </match log:7> or </setup:8> checks."
    )
