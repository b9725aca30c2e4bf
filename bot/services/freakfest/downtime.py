"""What players' Freak Fest characters do between encounters."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import dataclass
from functools import partial

from bot.referee import lobby
from bot.referee.availability import require_approved, require_free
from bot.referee.scene import Scene
from bot.referee.server import Visit
from bot.referee.sitting import Look, Sitting
from bot.referee.turns import may_answer
from bot.services.characters import roster
from bot.services.characters.editing import note, save
from bot.services.characters.sheets import character_of
from bot.services.freakfest import reach
from bot.sheet_kinds import FREAK_FEST
from bot.store import characters, matches
from bot.store.characters import CharacterRow
from rules.board import MODERATOR, Fate
from rules.freakfest import FreakFest, advancement
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character
from rules.freakfest.loot import veil
from rules.game import World
from rules.refusal import Refusal
from rules.table import Die


@dataclass(frozen=True, slots=True)
class Moment:
    """All that a deed needs. With nobody else named, `other` is the actor."""

    actor: Character
    other: Character
    catalog: Catalog
    world: World
    die: Die


#: Changes the characters and gives an account, as the functions of the rules do.
Deed = Callable[[Moment], str]


async def match_here(visit: Visit) -> Scene | None:
    """The channel's unfinished match, of any game."""
    stored = await matches.open_in(visit.connection, visit.guild_id, visit.caller.channel_id)
    return Scene.of(stored) if stored else None


async def encounter_here(visit: Visit) -> Scene | None:
    scene = await match_here(visit)
    return scene if scene and scene.row.game == FreakFest.key else None


async def fighting_here(visit: Visit, typed: str | None = None) -> Look | None:
    """The channel's fight, if the caller plays in it; given a name, only as that character. Not a lobby."""
    scene = await encounter_here(visit)
    if scene is None or not scene.match.position.begun:
        return None
    look = Look(visit, scene)
    if typed and (await own(visit, typed)).held_by != scene.row.id:
        return None
    is_up = look.match.played_by(visit.caller.user_id) - _out_of_play(scene)
    return look if is_up or (scene.ask and may_answer(look, scene.ask)) else None


def _out_of_play(scene: Scene) -> set[str]:
    return {view.name for view in scene.board(MODERATOR).seats if view.fate is not Fate.PLAYING}


async def own(visit: Visit, typed: str | None) -> CharacterRow:
    """The caller's character of that name, else their active one."""
    return roster.only(await roster.named(visit, typed, FREAK_FEST))


async def as_it_stands(visit: Visit, typed: str | None) -> Character:
    """The same character, with the health and gear that it has just now."""
    return sheet_of(await roster.profile(visit, await own(visit, typed)))


def sheet_of(profile: roster.Profile) -> Character:
    """Of a profile that is known to be Freak Fest's."""
    assert isinstance(profile.sheet, Character)
    return profile.sheet


async def act(
    visit: Visit, typed: str | None, deed: Deed, on: str | None = None, lobbies: list[Sitting] | None = None
) -> tuple[str, str]:
    """Have a character of the caller's do something, perhaps to another. Gives its name and the account.

    That account names no secret gear, and each history only what its character had or now has.
    Whoever waits in a lobby is seated afresh, and `lobbies` gains those sittings, committed, to announce.
    """
    row = other = await own(visit, typed)
    if on:
        everyone = await characters.find(visit.connection, visit.guild_id, kind=FREAK_FEST)
        other = roster.called(on, everyone)[0]
        require_approved(visit, other)
        require_approved(visit, row)
    account = ""

    async def do() -> None:
        nonlocal account
        involved = {each.id: (each, character_of(each)) for each in await reach.afresh(visit, [other, row])}
        world = await visit.world()
        actor, patient = involved[row.id][1], involved[other.id][1]
        catalog, before = Catalog.of(world), deepcopy([character for _, character in involved.values()])
        whole = deed(Moment(actor, patient, catalog, world, visit.die))
        account = veil(whole, before, catalog)
        for (each, character), was in zip(involved.values(), before, strict=True):
            known = [gear.name for gear in (*was.inventory, *character.inventory)]
            await save(visit, each, character, veil(whole, before, catalog, known))

    sittings = await _while_free(visit, {each.id: each for each in (row, other)}.values(), do)
    if lobbies is not None:
        lobbies += sittings
    return row.name, account


async def _while_free(visit: Visit, rows: Iterable[CharacterRow], change: lobby.Change) -> list[Sitting]:
    """Make a change with the characters out of their lobbies. A fight that has begun refuses it."""
    sittings: dict[int, Sitting] = {}
    for row in rows:
        if row.held_by is None:
            continue
        sitting = sittings[row.held_by] = sittings.get(row.held_by) or await reach.sitting_of(
            visit, row.held_by
        )
        seat = next(seat for seat in sitting.match.seats if seat.character_id == row.id)
        if sitting.match.position.begun:
            if seat.name in _out_of_play(sitting.scene):
                raise Refusal(
                    f"{row.name} is out of the fight, but in its encounter until a moderator ends it."
                )
            require_free(row)
        change = partial(lobby.reseat, sitting, seat, change=change)
    await change()
    for sitting in sittings.values():
        await sitting.commit()
    return list(sittings.values())


async def solve_puzzle(visit: Visit, typed: str | None) -> tuple[str, str]:
    """It changes nothing on the sheet, so it works in an encounter too."""
    row = await own(visit, typed)
    require_approved(visit, row)
    character, catalog = await as_it_stands(visit, typed), Catalog.of(await visit.world())
    account = advancement.puzzle_time(character, catalog, visit.die)
    await note(visit, row, account)
    return row.name, account
