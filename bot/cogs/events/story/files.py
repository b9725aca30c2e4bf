"""A story as HTML or Markdown, in as many files as Discord's limit needs."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

from bot.cogs.events.story import beats, blocks, wording
from bot.cogs.events.story.beats import Beat, Kind
from bot.services.events.manuscript import Manuscript
from bot.views import export, html
from bot.views.text import escape
from rules.freakfest.character import HealthState
from rules.names import listing

if TYPE_CHECKING:
    from jinja2 import Environment

#: Each format's file ending.
FORMATS = {"html": "html", "markdown": "md"}
#: Discord takes 10 MiB.
MOST_BYTES = 9_000_000
_COLOURS = 8
#: A first paragraph of this many characters fills the two lines of a drop cap on any page.
_TWO_LINES = 100


@dataclass(frozen=True, slots=True)
class _Scene:
    number: int
    day: int
    title: str


#: A beat, and the scene that it is in.
_Told = tuple[_Scene, Beat]


@dataclass(frozen=True, slots=True)
class _File:
    told: Sequence[_Told]
    #: Which part of the story it is, if it is not all.
    part: str = ""
    opens: bool = True
    closes: bool = True


def make(manuscript: Manuscript, format: str, most_bytes: int = MOST_BYTES) -> dict[str, bytes]:
    """Return the files by name: one, or one for each story day, or several for a day that needs them."""
    scenes = [it for it in zip(manuscript.scenes, beats.of_scenes(manuscript), strict=True) if it[1]]
    # A chapter counts its own days.
    eve = min((it.day for it, _ in scenes), default=0) - 1
    headed = ((_Scene(number, it.day - eve, it.title), some) for number, (it, some) in enumerate(scenes, 1))
    told = [(scene, beat) for scene, some in headed for beat in some]
    write, stem, ending = (
        _writer(manuscript, told, format),
        _slug(manuscript.name) or "story",
        FORMATS[format],
    )
    if len(whole := write(_File(told))) <= most_bytes:
        return {f"{stem}.{ending}": whole}
    files = []
    for day, of_day in groupby(told, lambda it: it[0].day):
        runs = list(_fitting(list(of_day), write, most_bytes))
        files += [_File(run, f"Day {day}" + f", part {n}" * (len(runs) > 1)) for n, run in enumerate(runs, 1)]
    return {
        f"{stem}-{_slug(file.part)}.{ending}": write(
            replace(file, opens=file is files[0], closes=file is files[-1])
        )
        for file in files
    } or {f"{stem}.{ending}": whole}


def _fitting(told: list[_Told], write: Callable[[_File], bytes], most_bytes: int) -> Iterator[list[_Told]]:
    size = len(write(_File(told, part="Day 000000, part 000")))
    if size <= most_bytes or len(told) == 1:
        yield told
        return
    share = -(-len(told) // (size // most_bytes + 1))
    for start in range(0, len(told), share):
        yield from _fitting(told[start : start + share], write, most_bytes)


def _writer(manuscript: Manuscript, told: Sequence[_Told], format: str) -> Callable[[_File], bytes]:
    template = _environment().get_template(f"story.{FORMATS[format]}.jinja")
    characters = {name for _, name in manuscript.portraits}
    cast = {it.name: it.portrait for _, it in told if it.kind is Kind.POST and it.name in characters}
    cast |= {name: portrait or cast.get(name, "") for name, portrait in manuscript.cast.items()}
    npcs = {name: portrait for _, it in told for name, portrait in it.npcs.items() if name not in cast}
    # In the order in which they come, so that those who speak together are far apart in hue.
    names = dict.fromkeys([*(it.name for _, it in told if it.kind is Kind.POST), *cast, *npcs])
    finders: dict[str, list[str]] = {}
    for name, things in manuscript.finds.items():
        finders.setdefault(wording.unbracketed(things), []).append(name)
    fates = {
        it.name: "died" if it.state is HealthState.DEAD else "was knocked out" for it in manuscript.fallen
    }
    fates |= dict.fromkeys(manuscript.revived, "died, and lives again")
    whole = {
        "name": manuscript.name,
        "dates": " to ".join(dict.fromkeys(map(_date, filter(None, [manuscript.start, manuscript.end])))),
        "is_over": manuscript.end is not None,
        "opening": manuscript.opening and Beat(Kind.NARRATION, manuscript.opening),
        "has_days": len({scene.day for scene, _ in told}) > 1,
        "has_drop_cap": len(manuscript.opening.partition("\n")[0]) >= _TWO_LINES,
        "cast": [it for some in (cast, npcs) for it in sorted(some.items(), key=lambda it: it[0].casefold())],
        "colours": {name: number % _COLOURS for number, name in enumerate(names)},
        "finds": [(listing(names), things) for things, names in finders.items()],
        "fallen": [(it.name, fates[it.name], wording.unbracketed(it.cause)) for it in manuscript.fallen],
    }

    def write(file: _File) -> bytes:
        scenes = [(scene, [beat for _, beat in run]) for scene, run in groupby(file.told, lambda it: it[0])]
        days = [(day, list(some)) for day, some in groupby(scenes, lambda it: it[0].day)]
        return template.render(whole, file=file, scenes=scenes, days=days).encode(errors="replace")

    return write


@cache
def _environment() -> "Environment":
    # Only the worker writes stories, so the bot's own process is spared the memory.
    from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=select_autoescape(["html.jinja"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "html_line": lambda line: html.line(line.replace(" → ", "\N{NO-BREAK SPACE}→\N{NO-BREAK SPACE}")),
        "md_text": lambda text: export.outside_discord(escape(text)),
        "md_line": blocks.markdown_line,
        "md_quotation": lambda post: blocks.as_markdown(post, "> "),
        "md_prose": blocks.as_markdown,
    }
    return environment


def _date(seconds: float) -> str:
    moment = datetime.fromtimestamp(int(seconds), UTC)
    return f"{moment.day} {moment:%B %Y}"


def _slug(words: str) -> str:
    """Discord keeps only plain letters and digits in a file's name."""
    return "-".join(re.findall(r"[a-z0-9]+", words.lower()))
