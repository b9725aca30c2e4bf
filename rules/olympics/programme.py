"""The events and the athletes that come with the game."""

from rules import codec
from rules.game import World
from rules.names import fold
from rules.olympics.event import Event
from rules.olympics.outline import build_event
from rules.sheet import Sheet, read_skills

#: What a server's catalog files its own events under.
EVENT_KIND = "event"

OBSTACLE_RACE = build_event(
    "Obstacle race",
    required="athletics x2, endurance",
    suggested="acrobatics, bluff, intimidate, perception",
    description="A flat-out run down a course strewn with walls, ditches and hurdles.",
)
SHIPPED = (
    OBSTACLE_RACE,
    build_event(
        "Swim",
        required="athletics x2, nature",
        suggested="endurance, acrobatics, perception, insight",
        description="Across the river and back. Reading the current counts for as much as a strong stroke.",
    ),
    build_event(
        "Cliff climb",
        required="athletics x2, acrobatics, endurance",
        suggested="perception, dungeoneering, nature",
        successes=8,
        description="Three hundred feet of sea cliff, with a bell to ring at the top.",
    ),
    build_event(
        "Chariot race",
        required="nature x2, acrobatics, perception",
        suggested="athletics, endurance, intimidate, insight",
        successes=8,
        description="Seven laps behind two half-wild horses, wheel to wheel at every turn.",
    ),
    build_event(
        "5e obstacle race",
        required="athletics x2, constitution",
        suggested="acrobatics, deception, intimidation, perception",
        edition="5e",
        description=OBSTACLE_RACE.description,
    ),
)


def events(world: World) -> dict[str, Event]:
    """Every event on offer, by name. A server's own replaces a shipped one of the same name."""
    own = [codec.load(Event, text) for text in world.catalog.get(EVENT_KIND, {}).values()]
    by_key = {fold(event.name): event for event in (*SHIPPED, *own)}
    return {event.name: event for event in by_key.values()}


def stock_athletes() -> dict[str, Sheet]:
    """From a village hopeful to a champion."""
    athletes = (
        Sheet("Pip Thistledown", 12, 14, 12, 10, 10, 13, 2, skills=read_skills(
            "athletics +4, acrobatics +5, bluff +4"
        )),
        Sheet("Brother Oswin", 13, 10, 16, 11, 17, 10, 5, skills=read_skills(
            "athletics +5, endurance +8, heal +9, insight +7, perception +6"
        )),
        Sheet("Vesna the Sly", 12, 18, 12, 13, 12, 17, 7, skills=read_skills(
            "athletics +7, acrobatics +10, endurance +5, bluff +12, stealth +12"
        )),
        Sheet("Marrin Reedwater", 15, 15, 15, 12, 18, 10, 9, skills=read_skills(
            "athletics +10, acrobatics +8, endurance +9, nature +13, perception +11"
        )),
        Sheet("Gorrum Ironcalf", 20, 10, 19, 8, 11, 13, 10, skills=read_skills(
            "athletics +14, acrobatics +5, endurance +13, dungeoneering +9, intimidate +10"
        )),
        Sheet("Ilyra Laurelborn", 19, 19, 17, 12, 14, 14, 12, skills=read_skills(
            "athletics +16, acrobatics +14, endurance +13, nature +10, perception +11"
        )),
    )  # fmt: skip
    return {athlete.name: athlete for athlete in athletes}
