"""Freak Fest as the referee sees it."""

from collections.abc import Collection, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import ClassVar

from rules import codec
from rules.asks import Ask, Field
from rules.board import Board, Odds, Viewer
from rules.edits import REMOVED, YIELDS
from rules.entries import Entry, Sum, Term, Told, Tone
from rules.freakfest.board import board
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character
from rules.freakfest.checks import ROLLS, resolve
from rules.freakfest.difficulty import difficulty
from rules.freakfest.effects import effects_of
from rules.freakfest.encounter import TAKEN_OUT, Encounter, Fighter, Use
from rules.freakfest.healing import require_amount
from rules.freakfest.limits import FIGHT_CONDITIONS, OVERHEAL, STARTING_RANKS, STAT_BUDGET, WHIFF
from rules.freakfest.menu import action_ask
from rules.freakfest.odds import odds_of
from rules.freakfest.orders import STANDING_ORDERS
from rules.freakfest.phases import require_only_one
from rules.freakfest.reach import OUT_OF_REACH, uphold
from rules.freakfest.reactions import answer_last_hits, with_reactions
from rules.freakfest.recruit import Recruit, recruit_npc
from rules.freakfest.rerolls import falls_short, offer_reroll
from rules.freakfest.rulings import (
    CALLS,
    CANCEL_HIT,
    cancel_hit,
    make_call,
    parcel,
    set_condition,
)
from rules.freakfest.summary import gear_changes, standing, summary
from rules.freakfest.telling import EXPLANATIONS, healed
from rules.freakfest.turns import OnWhiff, join_fight, open_fight, play_step, take_stock
from rules.freakfest.wounds import disengage, flat, move_health, wound
from rules.game import Entrant, Game, World
from rules.knacks import Knack
from rules.names import clean_name, fold
from rules.refusal import Refusal
from rules.table import Table


def _readmit(fighter: Fighter, recruit: Recruit) -> None:
    """Bring a fighter back as their sheet stands now, since they were free meanwhile."""
    had = fighter.working_gear
    fighter.gone, fighter.character, fighter.catalog, fighter.landed = (
        "",
        recruit.character,
        recruit.catalog,
        [],
    )
    fighter.final_push = Use.USED if fighter.final_push == Use.USED else recruit.final_push
    fighter.trick_shot, fighter.exits = recruit.trick_shot, recruit.exits
    fighter.count_as_brought(had)


class FreakFest(Game[Encounter, Recruit]):
    key = "freakfest"
    title = "Freak Fest"
    full_noun = "Freak Fest encounter"
    noun = "encounter"
    state_type = Encounter
    recruit_type = Recruit
    fewest_seats = 2
    most_seats = 30
    options: ClassVar[Sequence[Field]] = (WHIFF, OVERHEAL, STARTING_RANKS, STAT_BUDGET)
    sheet_kind = "freakfest"
    holds_sheets = True
    has_rounds = True
    orders = STANDING_ORDERS
    has_sides = True
    sides = ("Players", "NPCs", "Rivals")
    readmits = True
    adjustable = ("health",)
    conditions = FIGHT_CONDITIONS
    calls: ClassVar[Mapping[str, str]] = {
        CANCEL_HIT: "Take back a hit on them, coming or landed; the detail is whose",
        OUT_OF_REACH: "Void a grapple or blow against them, and give the action back; the detail is whose",
        **CALLS,
    }
    stats = tuple(ROLLS)
    explanations = EXPLANATIONS

    def __init__(self, on_whiff: OnWhiff | None = None) -> None:
        self._on_whiff = on_whiff

    def new(self, options: Mapping[str, str], world: World) -> Encounter:
        return Encounter(whiff=options[WHIFF.name] == "on", overheal=options[OVERHEAL.name] == "on")

    def recruit(self, sheet: str | None, world: World) -> Recruit:
        if sheet is None:
            raise Refusal("You need a Freak Fest character first. Make one with /play, or /freakfest sheet.")
        character = codec.load(Character, sheet)
        character.require_alive()
        return Recruit.of(character, Catalog.of(world), world)

    def npcs(self, world: World) -> Mapping[str, Recruit]:
        catalog = Catalog.of(world)
        return {npc.name: recruit_npc(npc, catalog, world) for npc in catalog.on_offer(world).npcs.values()}

    def is_unique(self, recruit: Recruit) -> bool:
        return recruit.unique and self.holds_sheets

    def as_a_spar(self) -> "FreakFest":
        return Spar(self._on_whiff)

    def join(self, state: Encounter, entrant: Entrant[Recruit], table: Table) -> None:
        recruit = deepcopy(entrant.recruit)
        recruit.character.name = entrant.name
        recruit.character.require_alive()
        state.room = state.room or recruit.room
        if returning := state.fighters.get(entrant.name):
            _readmit(returning, recruit)
            table.say(Entry(returning.name, f"is back in the fight, on the side of {returning.side}"))
            take_stock(state, table)
            return
        side = clean_name(entrant.side or ("NPCs" if entrant.npc else "Players"))
        side = next((other.side for other in state.fighters.values() if fold(other.side) == fold(side)), side)
        uses = (recruit.final_push, recruit.trick_shot)
        fighter = Fighter(entrant.name, recruit.character, recruit.catalog, side, entrant.npc, *uses)
        recruit.equip(fighter)
        fighter.sparring, fighter.phase, fighter.exits = state.spar, recruit.phase, recruit.exits
        fighter.unique = recruit.unique
        require_only_one(state, fighter)
        state.fighters[fighter.name] = fighter
        if state.round:
            table.say(Entry(fighter.name, f"enters the fight, on the side of {side}"))
            join_fight(state, fighter, table)
            take_stock(state, table)

    def begin(self, state: Encounter, table: Table) -> None:
        if not state.sides_standing:
            raise Refusal("Nobody in the lobby is conscious. Heal someone, or add someone who can act.")
        open_fight(state, table)
        take_stock(state, table)

    def step(self, state: Encounter, table: Table) -> None:
        play_step(state, table, self._on_whiff)

    def is_over(self, state: Encounter) -> bool:
        """Only a moderator ends an encounter that is neither a spar nor a room's."""
        return bool(state.spar or state.room) and state.decided and not state.verdicts

    def winners(self, state: Encounter) -> Sequence[str]:
        side = state.winning_side
        return [
            fighter.name for fighter in state.fighters.values() if fighter.side == side and not fighter.gone
        ]

    def view(self, state: Encounter, viewer: Viewer) -> Board:
        return board(state)

    def next_move(self, state: Encounter, seat: str) -> Ask | None:
        fighter = state.fighters[seat]
        if not (state.round and fighter.standing):
            return None
        move = action_ask(state, fighter)
        return move if state.at_rest and not fighter.pending else with_reactions(move, state, fighter)

    def give_move(self, state: Encounter, seat: str) -> None:
        state.acting = seat

    def departed(self, state: Encounter) -> Collection[str]:
        return [fighter.name for fighter in state.fighters.values() if fighter.gone]

    def odds(self, state: Encounter, ask: Ask, hidden: frozenset[str]) -> Sequence[Odds]:
        return odds_of(state, ask, hidden)

    def difficulty(self, recruit: Recruit) -> str:
        template = recruit.catalog.npcs.get(fold(recruit.template))
        effects = effects_of(recruit.character, recruit.catalog, template)
        return difficulty(recruit.character, recruit.catalog, recruit.attacks, recruit.actions, effects)

    def portrait(self, recruit: Recruit) -> str:
        return recruit.character.portrait

    def portraits(self, state: Encounter) -> Mapping[str, str]:
        return {it.name: it.character.portrait for it in state.fighters.values() if it.phase}

    def remove(self, state: Encounter, seat: str, how: str, table: Table) -> None:
        fighter = state.fighters[seat]
        if fighter.gone:
            raise Refusal(f"{seat} has already left the encounter.")
        if state.room and state.round and how == YIELDS and fighter.standing:
            raise Refusal("Nobody walks out of a room’s fight. /freakfest flee runs for another room.")
        answer_last_hits(state, fighter, table)
        fighter.gone = TAKEN_OUT if how == REMOVED else "left"
        table.say(Entry(seat, how, Tone.RULING))
        disengage(state, fighter, table)
        if not state.round:
            del state.fighters[seat]
        take_stock(state, table)

    def adjust(self, state: Encounter, seat: str, meter: str, by: int, table: Table) -> None:
        """A correction, which neither damage reduction nor the healing cap touches."""
        move_health(state, state.fighters[seat], by, "", table, ruled=True)
        take_stock(state, table)

    def damage(self, state: Encounter, seat: str, amount: int, table: Table) -> None:
        fighter = state.fighters[seat]
        fighter.character.require_alive()
        require_amount(amount)
        told = Told(lead=f"{seat} is hurt", rest="for")
        wound(state, fighter, flat(amount), "takes damage", table, ruled=True, told=told)
        take_stock(state, table)

    def heal(self, state: Encounter, seat: str, amount: int, table: Table) -> None:
        fighter = state.fighters[seat]
        fighter.character.require_alive()
        require_amount(amount)
        gain = min(amount, fighter.character.room_to_heal(state.overheal))
        text = "is healed" if gain or not amount or fighter.npc else "is at full health"
        told = healed(fighter, f"{seat} {text}", "", gain)
        move_health(state, fighter, gain, text, table, healing=True, told=told)
        take_stock(state, table)

    def modifiers(self, state: Encounter, seat: str, stat: str) -> Sequence[Term]:
        return state.fighters[seat].d20(resolve(stat)).terms

    def has_disadvantage(self, state: Encounter, seat: str, stat: str) -> bool:
        return bool(state.fighters[seat].d20(resolve(stat)).disadvantage)

    def knack(self, state: Encounter, seat: str, stat: str) -> Knack:
        return Knack(bool(state.fighters[seat].d20(resolve(stat)).advantage))

    def rerolls(self, state: Encounter, seat: str, roll: Sum, dc: int | None, table: Table) -> bool:
        return falls_short(roll, dc) and offer_reroll(state.fighters[seat], "check", roll, table)

    def condition(self, state: Encounter, seat: str, name: str, on: bool, source: str, table: Table) -> None:
        set_condition(state, state.fighters[seat], name, on, source, table)
        take_stock(state, table)

    def call_detail(self, name: str, typed: str, world: World) -> str:
        return parcel(name, typed, Catalog.of(world))

    def call(self, state: Encounter, seat: str, name: str, detail: str, amount: int, table: Table) -> None:
        if name == CANCEL_HIT:
            cancel_hit(state, state.fighters[seat], detail, amount, table)
        elif name == OUT_OF_REACH:
            uphold(state, state.fighters[seat], detail, amount, table)
        else:
            make_call(state, state.fighters[seat], name, detail, amount, table)
        take_stock(state, table)

    def end(self, state: Encounter, table: Table) -> None:
        for fighter in state.fighters.values():
            answer_last_hits(state, fighter, table)
        state.verdicts.clear()
        for entry in table.narrate(lambda: summary(state) if state.round and not state.spar else []) or ():
            table.say(entry)

    def carry(self, state: Encounter, seat: str, sheet: str, world: World) -> str:
        fighter, stored = state.fighters[seat], codec.load(Character, sheet)
        stored.health, stored.inventory = fighter.character.health, fighter.character.inventory
        if len(fighter.character.ranks) > len(stored.ranks):
            stored.rank_taken_at = world.now
        stored.ranks, stored.conditions = fighter.character.ranks, fighter.character.conditions
        if state.round:
            stored.last_combat_day = world.story_day
        if state.round or not fighter.character.rerolled:
            stored.rerolled = fighter.character.rerolled
            stored.reroll_day = world.story_day if stored.rerolled else stored.reroll_day
        elif fighter.character.reroll_day == world.story_day:
            stored.rerolled, stored.reroll_day = fighter.character.rerolled, world.story_day
        if fighter.final_push == Use.USED:
            stored.final_push_day = world.story_day if stored.open_push_day is None else stored.open_push_day
        elif fighter.final_push == Use.READY and not stored.final_push_ready(world):
            stored.final_push_day = None
        stored.open_push_day = None
        if fighter.trick_shot == Use.USED:
            stored.trick_shot_at = world.now
        return codec.dump(stored)

    def keep_npc(self, state: Encounter, seat: str, world: World) -> tuple[str, str]:
        fighter = state.fighters[seat]
        kept = replace(fighter.character, name=fighter.template, reroll_day=world.story_day)
        return codec.dump(kept), standing(kept, fighter.phase)

    def carried(self, before: str, after: str) -> Sequence[str]:
        return gear_changes(codec.load(Character, before), codec.load(Character, after))


class Spar(FreakFest):
    """An encounter of two that is given rested copies of the sheets, and gives nothing back."""

    full_noun = "Freak Fest spar"
    noun = "spar"
    most_seats = 2
    begins_when_full = True
    options = (WHIFF, OVERHEAL)
    holds_sheets = has_sides = readmits = False

    def new(self, options: Mapping[str, str], world: World) -> Encounter:
        return replace(super().new(options, world), spar=True)

    def recruit(self, sheet: str | None, world: World) -> Recruit:
        character = codec.load(Character, sheet) if sheet else Character("Stock sheet", 2, 2, 2)
        character.rerolled, character.final_push_day, character.trick_shot_at = (), None, None
        return Recruit.of(character, Catalog.of(world), world)

    def npcs(self, world: World) -> Mapping[str, Recruit]:
        """Those on whom anyone may practise. A later phase comes only if it is one of them too."""
        whole = Catalog.of(world)
        offered = {key: it for key, it in whole.on_offer(world).npcs.items() if it.practice or it.example}
        catalog = replace(whole, npcs=offered)
        return {npc.name: Recruit.npc(npc, catalog, world) for npc in offered.values()}

    def join(self, state: Encounter, entrant: Entrant[Recruit], table: Table) -> None:
        character = entrant.recruit.character
        rested = replace(
            entrant.recruit, character=replace(character, health=character.base_health, conditions=[])
        )
        super().join(state, replace(entrant, recruit=rested, side=entrant.name), table)

    def carry(self, state: Encounter, seat: str, sheet: str, world: World) -> str:
        return sheet
