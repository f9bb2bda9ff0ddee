"""The chronicle's plots. Each takes the same memory however long the game is."""

from dataclasses import dataclass, field

from tgbot.game.presenter import Track
from tgbot.game.russian import number, plural

WIDTH, HEIGHT = 1000, 100

_MOST_STEPS = 400
_BINS = 10

Step = tuple[int, int]  # A beat's place in the story, and the value from there on.


@dataclass
class TrackPlot:
    title: str
    low: int
    high: int
    steps: list[Step] = field(default_factory=list)

    def add(self, place: int, track: Track) -> None:
        if self.steps and self.steps[-1][1] == track.value:
            return
        self.low = min(self.low, track.value, *(track.bounds or ()))
        self.high = max(self.high, track.value, *(track.bounds or ()))
        if len(self.steps) >= _MOST_STEPS:
            self.steps = _thinned(self.steps)
        self.steps.append((place, track.value))

    @property
    def value(self) -> str:
        return number(self.steps[-1][1])

    @property
    def scale(self) -> str:
        return f"от {number(self.low)} до {number(self.high)}" if self.low < self.high else ""

    def paths(self, length: int) -> tuple[str, str]:
        """SVG paths over a story of this many beats: the line, and the area under it."""
        span = self.high - self.low
        points = [
            (WIDTH * place // length, HEIGHT * (self.high - value) // span if span else HEIGHT)
            for place, value in self.steps
        ]
        (start, level), *rest = points
        line = f"M{start} {level}{''.join(f'H{x}V{y}' for x, y in rest)}H{WIDTH}"
        return line, f"{line}V{HEIGHT}H{start}Z"


def _thinned(steps: list[Step]) -> list[Step]:
    """Half as many at most: the lowest and the highest of each stretch of the story."""
    stretches: dict[int, list[Step]] = {}
    for step in steps[1:-1]:
        stretches.setdefault(step[0] * (_MOST_STEPS // 4) // (steps[-1][0] + 1), []).append(step)
    extremes = {
        pick(own, key=lambda step: step[1]) for own in stretches.values() for pick in (min, max)
    }
    return [steps[0], *sorted(extremes), steps[-1]]


@dataclass
class DicePlot:
    """A character's d100 faces, by tens."""

    bins: list[int] = field(default_factory=lambda: [0] * _BINS)
    total: int = 0

    def add(self, face: int) -> None:
        self.bins[(face - 1) // _BINS] += 1
        self.total += face

    @property
    def count(self) -> int:
        return sum(self.bins)

    @property
    def caption(self) -> str:
        mean = f"{self.total / self.count:.1f}".replace(".", ",")
        return f"{plural(self.count, 'кубик', 'кубика', 'кубиков')}, в среднем {mean}"
