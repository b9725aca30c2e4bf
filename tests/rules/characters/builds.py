from bot.services.characters.writing import Typed
from rules.characters.build import Build
from rules.sheet import Ability


def made(classes=None, ac=None, hp=None, **typed):
    """A character as /character create makes it, but with 10 for each score that is left out."""
    build = Build("Ana", ac=ac, hp=hp)
    scores = {ability: typed.pop(ability.value, 10) for ability in Ability}
    Typed(classes=classes, scores=scores, **typed).fill(build)
    return build


def edit(build, **typed):
    scores = {ability: typed.pop(ability.value, None) for ability in Ability}
    Typed(scores=scores, **typed).write(build)
    return build
