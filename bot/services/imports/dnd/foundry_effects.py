"""A Foundry actor's figures, with its active effects applied and its formulas worked out."""

import ast
import math
import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from bot.services.imports.dnd.documents import Node
from rules.characters.bonuses import Bonus, Unit
from rules.sheet import Ability

_MODES = {"1": "multiply", "2": "add", "3": "downgrade", "4": "upgrade", "5": "override"}
_APPLY: dict[str, Callable[[float, float], float]] = {
    "multiply": operator.mul,
    "add": operator.add,
    "downgrade": min,
    "upgrade": max,
    "override": lambda _, value: value,
}
_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
_FUNCTIONS: dict[str, Callable[..., float]] = {"floor": math.floor, "ceil": math.ceil, "min": min, "max": max}
_REFERENCE = re.compile(r"@([A-Za-z][\w.]*(?:-[A-Za-z][\w.]*)*)")
#: Figures that Foundry works out itself. Whether an effect on one holds depends on its version and modules.
_DERIVED = re.compile(
    r"abilities\.\w+\.(?:mod|save|save\.value)|skills\.\w+\.(?:mod|total|bonus|proficient)"
    r"|attributes\.(?:init\.(?:mod|total|value)|ac\.(?:base|armor|shield|cover|dex))"
)
#: What a bonus can follow.
_UNITS: dict[str, Unit | Ability] = {f"abilities.{ability.name.lower()}.mod": ability for ability in Ability}
_UNITS |= {"prof": Unit.PROFICIENCY, "attributes.prof": Unit.PROFICIENCY, "details.level": Unit.LEVEL}
_LONGEST_FORMULA, _LARGEST = 200, 10**9


def system_of(document: Node) -> Node:
    return document["system"] or document["data"]


def is_attuned(item: Node) -> bool:
    """Or has no need to be. Attunement was once 0, 1 or 2."""
    system = system_of(item)
    return bool(system["attuned"]) or system["attunement"].word not in ("1", "required")


class Effects:
    def __init__(self, actor: Node, notes: list[str], worked_in: Callable[[str], bool]) -> None:
        """`worked_in` tells the names of the features that the sheet works out by itself."""
        self._actor, self._notes = actor, notes
        #: What a formula's `@abilities.dex.mod` and the like stand for.
        self.references: dict[str, float] = {}
        #: The paths that the effects of those features are on. Such effects are passed over.
        self.worked_in: set[str] = set()
        self._changes: defaultdict[str, list[tuple[str, Node]]] = defaultdict(list)
        for effect in self._in_force(worked_in):
            for key, change in _changes(effect):
                self._changes[key].append((_name(effect), change))
                if _DERIVED.fullmatch(key):
                    notes.append(f"The effect {_name(effect)} on “{key[:60]}” is left out.")

    def number(self, path: str, stored: float | None = None, item: Node | None = None) -> float:
        """Return the figure at a path of the actor or an item. `stored` stands in for what the file has."""
        formula = system_of(item or self._actor)[path].text
        if (value := self.worked_out(formula) if stored is None else stored) is None:
            self._notes.append(f"“{formula[:60]}” in “{path}” is no fixed number, and is left out.")
        for name, change in sorted(self._on(path, item), key=lambda named: _priority(named[1])):
            amount = self.worked_out(change["value"].text)
            if amount is None or _mode(change) not in _APPLY:
                self._notes.append(f"The effect {name} (“{change['value'].text[:60]}”) is left out.")
            else:
                value = max(-_LARGEST, min(_LARGEST, _APPLY[_mode(change)](value or 0, amount)))
        return value or 0

    def whole(self, path: str, stored: float | None = None, item: Node | None = None) -> int:
        return math.floor(self.number(path, stored, item))

    def bonuses(self, to: str, path: str, item: Node | None = None) -> Iterator[Bonus]:
        """Yield a figure as a bonus for each modifier or the like that it follows, and one for the rest."""
        rest = total = self.whole(path, item=item)
        stored = system_of(item or self._actor)[path]
        formulas = [stored.text, *(change["value"].text for _, change in self._on(path, item))]
        for name in (name for name in _UNITS if any(f"@{name}" in it and "/" not in it for it in formulas)):
            held = self.references[name]
            self.references[name] += 1
            step, self.references[name] = self.whole(path, item=item) - total, held
            rest -= step * int(held)
            yield Bonus(to, step, _UNITS[name])
        yield Bonus(to, rest)

    def shift(self, to: str, path: str, total: int) -> Bonus:
        """Return as a bonus what the effects do to a total."""
        return Bonus(to, self.whole(path, total) - total)

    def text(self, path: str) -> str:
        changes, root = (
            self._changes[path],
            self._actor if path.startswith("flags.") else system_of(self._actor),
        )
        return (changes[-1][1]["value"] if changes else root[path]).text

    def flag(self, name: str) -> bool:
        return self.text(f"flags.dnd5e.{name}").lower() in ("true", "1")

    def worked_out(self, formula: str) -> float | None:
        """None if it has dice, or anything else that is not plain arithmetic."""
        if len(formula) > _LONGEST_FORMULA:
            return None
        try:
            plain = _REFERENCE.sub(lambda found: f"({self.references[found[1]]})", formula)
            if not re.fullmatch(r"(?:[-+*/(),. ]|[0-9.]++(?![a-z])|floor|ceil|min|max)*+", plain):
                return None
            value = _evaluate(ast.parse(plain or "0", mode="eval").body)
        except (KeyError, SyntaxError, TypeError, ArithmeticError):
            return None
        return value if abs(value) <= _LARGEST else None

    def _in_force(self, worked_in: Callable[[str], bool]) -> Iterator[Node]:
        """Older versions copy an item's effects to the actor, and newer ones leave them on the item."""
        items = {item["_id"].text or item.path: item for item in self._actor["items"]}
        effects = [(each, each["origin"].text.rpartition(".")[2]) for each in self._actor["effects"]]
        copied = {(_name(effect), origin) for effect, origin in effects}
        effects += [
            (effect, id_)
            for id_, item in items.items()
            for effect in item["effects"]
            if effect["transfer"] and (_name(effect), id_) not in copied
        ]
        for effect, origin in effects:
            item = items.get(origin, Node(None))
            put_away = system_of(item)["equipped"].value is False or not is_attuned(item)
            if effect["disabled"] or put_away or effect["type"].word == "enchantment":
                continue
            if worked_in(_name(effect)) or worked_in(item["name"].word):
                self.worked_in.update(key for key, _ in _changes(effect))
                continue
            lasts = any(effect["duration"][unit] for unit in ("seconds", "rounds", "turns", "value"))
            if lasts and not effect["transfer"]:
                self._notes.append(f"The passing effect {_name(effect)} is left out.")
            else:
                yield effect

    def _on(self, path: str, item: Node | None) -> list[tuple[str, Node]]:
        """Return the changes to a path, with their effects' names. An item's are its enchantments."""
        if not item:
            return self._changes[path]
        # An item that can enchant others holds the effects that it would give them, with no origin.
        enchants = any(activity["type"].word == "enchant" for activity in system_of(item)["activities"])
        held = (it for it in item["effects"] if it["type"].word == "enchantment" and not it["disabled"])
        applied = (it for it in held if it["origin"] or not enchants)
        return [(_name(it), change) for it in applied for key, change in _changes(it) if key == path]


def _changes(effect: Node) -> Iterator[tuple[str, Node]]:
    for change in effect["changes"] or effect["system.changes"]:
        yield re.sub(r"^(?:system|data)\.", "", change["key"].text), change


def _name(effect: Node) -> str:
    return (effect["name"].text or effect["label"].text)[:60]


def _mode(change: Node) -> str:
    return change["type"].word or _MODES.get(change["mode"].text, "")


def _priority(change: Node) -> float:
    usual = {mode: 10 * int(number) for number, mode in _MODES.items()}
    return change["priority"].amount(usual.get(_mode(change), 0))


def _evaluate(part: ast.expr) -> float:
    match part:
        case ast.Constant(value=int() | float() as value):
            return value
        case ast.UnaryOp(op=ast.UAdd() | ast.USub() as sign, operand=operand):
            return _evaluate(operand) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left=left, op=op, right=right):
            return float(_OPERATORS[type(op)](_evaluate(left), _evaluate(right)))
        case ast.Call(func=ast.Name(id=name), args=arguments):
            return _FUNCTIONS[name](*map(_evaluate, arguments))
    raise SyntaxError
