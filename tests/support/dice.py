import random


class ScriptedDie:
    """Gives the faces that a test has loaded. With none left it fails, or rolls on from a seed."""

    def __init__(self, *faces, then_seed=None):
        self.faces = list(faces)
        self.rolled = []
        self._random = None if then_seed is None else random.Random(then_seed)

    def load(self, *faces):
        self.faces += faces

    def __call__(self, sides):
        if self.faces:
            face = self.faces.pop(0)
            assert 1 <= face <= sides, f"the scripted {face} does not fit a d{sides}"
        else:
            assert self._random, f"a d{sides} was rolled that the test did not script"
            face = self._random.randint(1, sides)
        self.rolled.append((sides, face))
        return face


def seeded_die(seed):
    return ScriptedDie(then_seed=seed)
