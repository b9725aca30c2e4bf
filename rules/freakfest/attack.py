"""The Attack action."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import cycle, islice

from rules.asks import CONFIRMED, Answer, Ask, Option
from rules.entries import Entry, Sum, Told, Tone
from rules.freakfest.catalog import WeaponKind
from rules.freakfest.character import Condition, Gear, Place, Wear
from rules.freakfest.effects import D20
from rules.freakfest.encounter import Arms, Encounter, Fighter, Finish, Hit, Use
from rules.freakfest.force import choose_force
from rules.freakfest.inventory import use_up
from rules.freakfest.orders import FORCE
from rules.freakfest.rerolls import roll_d20
from rules.freakfest.swing import VEILED_WEAPON, Swing, backfire
from rules.freakfest.tables import BACKFIRE_DAMAGE, Mishap, Row
from rules.freakfest.telling import a_weapon, in_public, wielding, working
from rules.freakfest.wounds import is_worked, land, wound
from rules.names import counted, fold, listing, signed
from rules.refusal import Refusal
from rules.table import Table

ALL_HITS = "all"
_WHAT_NOW = {
    Mishap.DROP: "a moderator can give it back, even in mid-fight: /mod sheet change:recover",
    Mishap.JAM: "until it is repaired, firing it backfires",
}


@dataclass(slots=True)
class Attack:
    """An answer to the action ask, read and found legal."""

    attacker: Fighter
    swing: Swing
    gear: Gear | None
    #: One for each roll.
    targets: list[Fighter]
    trick: bool
    #: Whether to knock out where the roll allows. None leaves that until the roll is seen.
    knockout: bool | None = None

    @classmethod
    def read(cls, encounter: Encounter, attacker: Fighter, answer: Answer, arms: Arms) -> "Attack":
        swing, gear = arms[answer.one("weapon")]
        names = answer.many("target")
        if len(names) > swing.most_targets:
            raise Refusal(f"That attack can have {counted(swing.most_targets, 'target')}, not {len(names)}.")
        if len(names) > swing.hits and len(set(names)) < len(names):
            raise Refusal(f"{swing.name} catches each target once.")
        asked = answer.one("hits")
        hits = swing.hits if asked in ("", ALL_HITS) else int(asked)
        if hits > swing.hits:
            raise Refusal(f"That attack can have {counted(swing.hits, 'hit')}, not {hits}.")
        targets = [encounter.fighters[name] for name in islice(cycle(names), max(hits, len(names)))]
        for target in targets:
            if target.flight and swing.kind == WeaponKind.MELEE:
                raise Refusal(f"{target.name} is running: only a thrown or ranged weapon reaches them.")
        attack = cls(attacker, swing, gear, targets, answer.one("trick") == "yes")
        if attack.trick and (attack.jammed or not swing.training.trick_shot):
            raise Refusal("A Trick Shot needs a working weapon that the rank covers.")
        if answer.one(FORCE.name) == "spare" and swing.weapon is None:
            raise Refusal("A punch cannot be held back: only a weapon’s natural 20 can.")
        if knockout := answer.one("knockout"):
            attack.knockout = knockout == "yes"
            if attack.knockout and swing.training.knockout_from is None:
                raise Refusal(f"Your ranks give no knockout {wielding(swing.name if swing.weapon else '')}.")
        return attack

    @property
    def jammed(self) -> bool:
        return self.gear is not None and self.gear.wear == Wear.JAMMED

    @property
    def preview(self) -> str:
        if self.jammed:
            return self.caution
        d20 = self.swing.d20
        terms = tuple([(term.value, term.label) for term in d20.terms])
        rolls = _rolls(terms, d20.edge, tuple([target.name for target in self.targets]))
        return f"{rolls} {self.caution}".strip()

    @property
    def caution(self) -> str:
        if self.jammed:
            return f"{self.swing.name} is jammed. Firing it backfires for {BACKFIRE_DAMAGE} damage."
        fallen = [f"{it.name} is already unconscious." for it in self.targets if not it.standing]
        return " ".join(dict.fromkeys([*([self.warning] if self.swing.above_rank else []), *fallen]))

    @property
    def warning(self) -> str:
        why = "" if self.attacker.npc else " is above your rank: it"
        name = "This weapon" if self.swing.public_name == VEILED_WEAPON else self.swing.name
        return f"{name}{why} works once, and then it is broken."


@lru_cache(maxsize=1024)
def _rolls(terms: tuple[tuple[int, str], ...], edge: str, targets: tuple[str, ...]) -> str:
    added = " ".join(f"{signed(value)} {label}" for value, label in terms)
    added += f", with {edge}" if edge else ""
    return f"{counted(len(targets), 'roll')} of d20 {added}, at {listing(dict.fromkeys(targets))}."


def make_attack(encounter: Encounter, attack: Attack, table: Table) -> bool:
    """False if the attacker thinks better of it, and keeps the action."""
    attacker, gear = attack.attacker, attack.gear
    if attack.jammed:
        lead = f"{attacker.name}’s jammed {attack.swing.public_name} backfires"
        told = Told(encounter.next_exchange(), lead, "for")
        damage = backfire().roll(table, attacker.name)
        _hurt_self(encounter, attacker, damage, "fires a jammed weapon", told, table)
        _damage_weapon(attack, Mishap.BACKFIRE, told.exchange, table)
        return True
    if attack.swing.above_rank and not _goes_ahead(attack, table):
        return False
    attacker.attacks_made += 1
    if attack.trick:
        attacker.trick_shot = Use.USED
    standing = {target.name: target.standing for target in attack.targets}
    for number, target in enumerate(attack.targets):
        if not attacker.standing or (gear and (not gear.at_hand or attack.jammed)):
            break
        # The rest of a flurry is not spent on someone whom it has dropped.
        if target.present and target.standing == standing[target.name]:
            # An area weapon catches all its targets with one shot.
            if gear and number < attack.swing.hits and not _spend_shot(attack, gear):
                break
            _strike(encounter, attack, target, attack.trick and number == 0, table)
    if gear:
        _tell_what_ran_out(attack, gear, table)
    if gear and gear.charges and attack.swing.above_rank and gear.wear != Wear.BROKEN:
        gear.wear = Wear.BROKEN
        why = "" if attacker.npc else ", which was above their rank"
        table.say(Entry(attacker.name, f"breaks {a_weapon(attack.swing.public_name)}{why}", Tone.MISHAP))
    return True


def _spend_shot(attack: Attack, gear: Gear) -> bool:
    """Use up a charge of the weapon and of its ammunition, and return whether there were any."""
    character, weapon = attack.attacker.character, attack.swing.weapon
    assert weapon is not None
    ammo = character.supply_of(weapon.ammo) if weapon.ammo else None
    if not gear.charges or (weapon.ammo and ammo is None):
        return False
    if ammo:
        use_up(character, ammo)
    if weapon.charges:
        use_up(character, gear)
    return True


def _tell_what_ran_out(attack: Attack, gear: Gear, table: Table) -> None:
    attacker, weapon = attack.attacker, attack.swing.weapon
    if not gear.charges:
        table.say(Entry(attacker.name, f"has used up {in_public(gear.name, attacker)}"))
    elif weapon and weapon.ammo and not attacker.character.supply_of(weapon.ammo):
        table.say(Entry(attacker.name, f"is out of ammunition for {in_public(gear.name, attacker)}"))


def _goes_ahead(attack: Attack, table: Table) -> bool:
    options = [Option("yes", "Use it once"), Option("no", "Choose again")]
    ask = Ask(attack.attacker.name, "warning", attack.warning, options, Answer("no"), Answer("yes"))
    ask.by_order = {CONFIRMED: Answer("yes")}
    return table.ask(ask).choice == "yes"


def _strike(encounter: Encounter, attack: Attack, target: Fighter, trick: bool, table: Table) -> None:
    attacker = attack.attacker
    # Self-damage from an earlier hit may have changed the attacker's health state.
    swing = attack.swing
    if swing.state != (state := attacker.character.state):
        swing = replace(swing, state=state)
    d20 = swing.d20
    roll = roll_d20(
        attacker, "attack", d20, lambda it: swing.row(it, trick).power is None, table, swing.effects
    )
    row = swing.row(roll, trick)
    damage, self_damage = swing.damage(row, trick), swing.self_damage(row, roll)
    weapon, exchange = swing.public_name if swing.weapon else "", encounter.next_exchange()
    told = table.narrate(lambda: _say_roll(attacker, target, weapon, exchange, roll, d20, row, trick, table))

    if encounter.whiff and swing.kind == WeaponKind.MELEE:
        attacker.missed[target.name] = attacker.missed.get(target.name, True) and damage is None
    if self_damage:
        cost = told and _cost(attacker, told, weapon, missed=damage is None)
        harm = self_damage.roll(table, attacker.name)
        _hurt_self(encounter, attacker, harm, "takes self-damage", cost, table)
    if row.mishap:
        _damage_weapon(attack, row.mishap, exchange, table)
    if damage is None:
        return

    rolled = damage.roll(table, attacker.name)
    dodgeable = target.free and not trick
    if told and is_worked(rolled):
        sums = Told(exchange, working="damage")
        table.say(Entry(attacker.name, "works out the damage", Tone.ROLL, rolled, told=sums))
    stuns = swing.weapon is not None and swing.weapon.stuns
    hit = Hit(attacker.name, swing.kind, roll.total, rolled.total, stuns, None, exchange, weapon)
    if names := swing.inflicts(row):
        entries = (attacker.catalog.conditions.get(key) for key in dict.fromkeys(map(fold, names)))
        hit.inflicts = tuple(Condition.of(entry) for entry in entries if entry)
    choose_force(hit, swing, roll, target, not dodgeable, table, attack.knockout)
    if not dodgeable:
        land(encounter, target, hit, table)
        return
    target.pending.append(hit)
    if told:
        coming = Told(exchange, told.lead, f"{told.rest} for", hit.damage, _unless_dodged(hit))
        outcome = f"{threat(hit)}, unless dodged"
        table.say(Entry(target.name, "has a hit coming", Tone.ROLL, outcome=outcome, told=coming))


def _say_roll(
    attacker: Fighter,
    target: Fighter,
    weapon: str,
    key: str,
    roll: Sum,
    d20: D20,
    row: Row,
    trick: bool,
    table: Table,
) -> Told:
    text = f"{'tries a Trick Shot at' if trick else 'attacks'} {target.name}"
    lead, how, hits = f"{attacker.name} {text}", wielding(weapon), row.power is not None
    told = Told(key, lead, how) if hits else _failure(key, attacker, target, weapon, row)
    told.working = working(row.name if hits and row.name != "hit" else "attack", d20, attacker)
    tone = Tone.HIT if hits else Tone.MISHAP if row.mishap else Tone.MISS
    table.say(Entry(attacker.name, f"{text} {how}", tone, roll, outcome=row.name, told=told))
    return told


def _cost(attacker: Fighter, attack: Told, weapon: str, missed: bool) -> Told:
    if missed:
        rest = "and hurts them for" if weapon else "unarmed, and is hurt for"
        return Told(attack.exchange, attack.lead, rest)
    return Told("", f"{attacker.name} is hurt", "by their own punch for")


def _failure(exchange: str, attacker: Fighter, target: Fighter, weapon: str, row: Row) -> Told:
    if row.mishap in (None, Mishap.DROP):
        rest = f"and drops {a_weapon(weapon)}" if row.mishap else wielding(weapon)
        return Told(exchange, f"{attacker.name} misses {target.name}", rest)
    verb = "jams" if row.mishap == Mishap.JAM else "breaks" if row.mishap == Mishap.BREAK else "backfires"
    return Told(exchange, f"{attacker.name}’s {weapon} {verb}", f"when aimed at {target.name}")


def _hurt_self(
    encounter: Encounter, attacker: Fighter, damage: Sum, text: str, told: Told | None, table: Table
) -> None:
    attacker.self_harm += damage.total
    if told:
        told.working = "self-damage"
    # A line of its own tells of nothing but the self-damage.
    unhurt = (told.lead, "and shrugs off the self-damage") if told and told.exchange else None
    unhurt = unhurt or (f"{attacker.name} shrugs off", "the self-damage")
    wound(encounter, attacker, damage, text, table, told=told, harm=Tone.MISHAP, unhurt=unhurt)


def _unless_dodged(hit: Hit) -> str:
    stun = "and a stun, " if hit.stuns else ""
    finish = f"and a {'kill' if hit.finish == Finish.FATAL else 'knockout'}, " if hit.finish else ""
    conditions = "".join(f"and {it.name}, " for it in hit.inflicts)
    return f"{stun}{conditions}{finish}unless dodged"


def threat(hit: Hit) -> str:
    """`8 damage, fatal`"""
    riders = [
        *(["stun"] if hit.stuns else []),
        *(it.name for it in hit.inflicts),
        *([hit.finish] if hit.finish else []),
    ]
    return ", ".join([f"{hit.damage} damage", *riders])


def _damage_weapon(attack: Attack, mishap: Mishap, exchange: str, table: Table) -> None:
    attacker, gear, swing = attack.attacker, attack.gear, attack.swing
    assert gear is not None
    survives = swing.training.survives_backfire and not swing.above_rank
    if mishap == Mishap.DROP:
        gear.place = Place.DROPPED
    elif mishap == Mishap.JAM or (mishap == Mishap.BACKFIRE and survives):
        gear.wear = Wear.JAMMED
    else:
        gear.wear = Wear.BROKEN
    if mishap == Mishap.BACKFIRE:
        told = Told(exchange, state=f"it is {gear.wear}")
        left = replace(gear, name=a_weapon(swing.public_name))
        table.say(Entry(attacker.name, f"is left with {left} by the backfire", Tone.MISHAP, told=told))
    elif mishap in _WHAT_NOW and gear.charges and not (attacker.npc or attacker.sparring or swing.above_rank):
        told = Told(exchange, working=_WHAT_NOW[mishap])
        table.say(Entry(None, f"{attacker.name}’s {swing.public_name}: {told.working}", told=told))
