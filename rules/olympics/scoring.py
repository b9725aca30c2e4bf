"""What a check's total is worth."""

from dataclasses import dataclass

FAILED = -1
#: The most that any check but a required one can score.
HARD = 3
BEST = 6
BANDS = {FAILED: "failed", 1: "Easy", 2: "Moderate", HARD: "Hard"}
BANDS |= {score: f"Hard +{5 * (score - HARD)}" for score in range(HARD + 1, BEST + 1)}


@dataclass(frozen=True, slots=True)
class DCs:
    easy: int
    moderate: int
    hard: int

    def score(self, total: int, required: bool) -> int:
        if total >= self.hard:
            return min(HARD + (total - self.hard) // 5, most_points(required))
        return 2 if total >= self.moderate else 1 if total >= self.easy else FAILED

    def __str__(self) -> str:
        return f"{self.easy}/{self.moderate}/{self.hard}"


def sway(score: int) -> int:
    """How far an assist or a distraction with this score moves the next check."""
    return 0 if score == FAILED else 2 + score


def most_points(required: bool) -> int:
    return BEST if required else HARD
