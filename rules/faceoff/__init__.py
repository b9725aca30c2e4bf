"""Face Off: two competitors take turns slapping each other until one drops or fouls out."""

from rules.faceoff.game import FaceOff

__all__ = ["FaceOff"]
