"""The part of the day in which no calendar deadline rings."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from domain.game.value import Value

DAY = timedelta(days=1)
# A reminder that is brought forward should leave time to act on it.
LAST_CALL = timedelta(hours=1)


class QuietHours(Value):
    """By the game's wall clock. With equal ends there are none."""

    start: timedelta = timedelta(hours=23)  # After midnight.
    end: timedelta = timedelta(hours=9)

    @property
    def length(self) -> timedelta:
        return (self.end - self.start) % DAY

    def around(self, moment: datetime, zone: str) -> tuple[datetime, datetime] | None:
        """The start and the end of the quiet that this moment falls in."""
        midnight = datetime.combine(moment.astimezone(ZoneInfo(zone)), time(), ZoneInfo(zone))
        for start in (midnight + self.start, midnight + self.start - DAY):
            first, last = start.astimezone(UTC), (start + self.length).astimezone(UTC)
            if first <= moment < last:
                return first, last
        return None

    def later(self, moment: datetime, zone: str) -> datetime:
        """The moment itself, or the morning after it."""
        quiet = self.around(moment, zone)
        return quiet[1] if quiet else moment

    def earlier(self, moment: datetime, zone: str) -> datetime:
        """The moment itself, or the evening before it."""
        quiet = self.around(moment, zone)
        return quiet[0] - LAST_CALL if quiet else moment
