"""Names as people type them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import lru_cache
from itertools import count

from rules.refusal import Refusal

NAME_LIMIT = 32
_IGNORED = re.compile(r"[\s\-_'’‐-―]+")
_LISTED = 12
#: Letters and symbols that are drawn as nothing: Hangul's fillers, and Braille's and music's blanks.
_BLANKS = "\u115f\u1160\u2800\U0001d159"
#: What phones, word processors and web pages put in the place of a minus sign.
MINUS_SIGNS = "−‐‑‒–—―﹣－˗⁃➖─"
_PLAIN_MINUS = str.maketrans(dict.fromkeys(MINUS_SIGNS, "-"))
_SPELLINGS = {
    "offence": "offense",
    "defence": "defense",
    "vigour": "vigor",
    "paralysed": "paralyzed",
    "manoeuvre": "maneuver",
}
_BRITISH = re.compile("|".join(_SPELLINGS))


@lru_cache(maxsize=16384)
def fold(text: str) -> str:
    """The form in which names are compared: no case, spaces, hyphens or apostrophes, and one spelling.

    The store keeps it as a key, so changing it needs a migration.
    """
    bare = _IGNORED.sub("", unicodedata.normalize("NFKC", text).casefold())
    return _BRITISH.sub(lambda word: _SPELLINGS[word[0]], bare)


def clean_name(text: str) -> str:
    """A name fit for a board: one line of visible characters."""
    name = _visible(text)
    if not name:
        raise Refusal("A name needs at least one letter, digit or symbol.")
    if len(name) > NAME_LIMIT:
        raise Refusal(f"A name can have {NAME_LIMIT} characters at most, and that one has {len(name)}.")
    return name


def tidy_name(text: str) -> str:
    """Like `clean_name`, for a name that its owner did not type here and cannot be asked to mend."""
    return _visible(text)[:NAME_LIMIT].strip() or "Player"


def free_name(name: str, others: Iterable[str]) -> str:
    """With a number after it, if one of the others has it."""
    taken = set(map(fold, others))
    numbered = (f"{name[: NAME_LIMIT - 3].rstrip()} {number}" for number in count(2))
    return name if fold(name) not in taken else next(other for other in numbered if fold(other) not in taken)


def _visible(text: str) -> str:
    # The joiner holds compound emoji together.
    joiner = "\N{ZERO WIDTH JOINER}"
    name = " ".join("".join(c for c in " ".join(text.split()) if c.isprintable() or c == joiner).split())
    return name if is_visible(name) else ""


def is_visible(name: str) -> bool:
    """Return whether a name has a letter, digit or symbol, and not only marks that take no room."""
    return any(unicodedata.category(c)[0] not in "MC" and c not in _BLANKS for c in fold(name))


def find(typed: str, names: Iterable[str]) -> str | None:
    """The name that was typed, else the only one that begins so, else the only one with it as a word."""
    names = list(names)
    if typed in names:
        return typed
    key = fold(typed)
    if not key or key.isdecimal():  # a number must be typed whole
        return None
    matches = [name for name in names if fold(name) == key]
    matches = matches or [name for name in names if fold(name).startswith(key)]
    matches = matches or [name for name in names if key in map(fold, re.split(r"[\s(),]", name))]
    return matches[0] if len(matches) == 1 else None


def pick(typed: str, names: Iterable[str], what: str) -> str:
    """Like `find`, but refuses with the names that would do. `what` is a noun such as "weapon"."""
    names = list(names)
    found = find(typed, names)
    if found is None:
        raise Refusal(f"There is no {what} “{typed[:60]}” to choose. {suggest(typed, names)}".strip())
    return found


def plain_minus(text: str) -> str:
    return text.translate(_PLAIN_MINUS)


def list_items(text: str) -> list[str]:
    """The items of a list typed with commas, semicolons or line breaks."""
    return [item for part in re.split(r"[,;\n]", text) if (item := " ".join(part.split()))]


def split_names(typed: str, names: Iterable[str]) -> list[str]:
    """A list with commas. A name may hold one itself, so the longest run that spells a name is taken."""
    parts, found = typed.split(","), []
    known = {key for key in map(fold, names) if "," in key} if len(parts) > 1 else set()
    start, longest = 0, most_parts(known)
    while start < len(parts):
        runs = (parts[start : start + length] for length in range(longest, 1, -1))
        run = next((run for run in runs if fold(",".join(run)) in known), [parts[start]])
        found.append(",".join(run).strip())
        start += len(run)
    return [name for name in found if name]


def most_parts(names: Iterable[str]) -> int:
    """The most parts that splitting one of these names at its commas can give."""
    return 1 + max((fold(name).count(",") for name in names), default=0)


def named_in(text: str, names: Iterable[str]) -> set[str]:
    """The names that stand in a sentence as whole words, and not as part of a longer one of them."""
    either = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return set(re.findall(rf"(?<!\w)(?:{either})(?!\w)", text)) - {""}


def suggest(typed: str, names: list[str]) -> str:
    """A sentence that offers all of a few names, or the nearest of many."""
    if len(names) <= _LISTED:
        return f"Choose {listing(names, 'or')}." if names else ""
    by_key, wanted = {fold(name): name for name in names}, fold(typed)[: 2 * NAME_LIMIT]
    near = [name for key, name in by_key.items() if wanted in key][:5]
    near = near or [by_key[key] for key in get_close_matches(wanted, by_key)]
    return f"Did you mean {listing(near, 'or')}?" if near else "Pick one from the suggestions."


def listing(words: Iterable[str], last: str = "and") -> str:
    """`a, b and c`"""
    words = list(words)
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def few(names: Sequence[str]) -> str:
    """Return a short list of characters in words, and a long one as a count."""
    return listing(names) if len(names) <= _LISTED else f"{len(names):,} characters"


def counted(number: int, one: str, many: str | None = None) -> str:
    """`1 foul`, `2 fouls`"""
    return f"{number} {one if number == 1 else many or one + 's'}"


def signed(number: int) -> str:
    """`+2`, `−3`"""
    return f"{number:+d}".replace("-", "−")
