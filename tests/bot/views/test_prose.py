"""A post keeps its emphasis, and nothing else of Markdown."""

import pytest

from bot.views.prose import quoted
from bot.views.text import advice, escape, linked


@pytest.mark.parametrize(
    "kept",
    [
        "*She ducks,* **hard**, __twice__, ~~thrice~~ ||and bites|| _softly_ ***now***",
        "See https://example.org/a_b_c~d for the map",
        "<:skull:123456789012345678> <a:fire:123456789012345678>",
        r"\*not emphasis\*",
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
    assert quoted("**one\n\ntwo**\u2028three") == [r"> \*\*one", "> ", r"> two\*\*", "> three"]


def test_an_address_in_a_label_is_not_broken():
    assert escape("a_b https://example.org/a_b") == r"a\_b https://example.org/a_b"


def test_only_the_bots_own_words_become_command_links():
    ids = {"match log": 7, "setup": 8}
    assert linked(f"`/match log` {escape('`/match log`')}", ids) == r"</match log:7> \`/match log\`"
    assert advice("“/setup” is not it: /match log or /setup checks.", ids) == (
        "“/setup” is not it: </match log:7> or </setup:8> checks."
    )
