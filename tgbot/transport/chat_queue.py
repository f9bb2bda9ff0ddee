"""One chat's waiting letters: which goes next, when, and which can go with it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import count

from tgbot import markup
from tgbot.transport import bundles
from tgbot.transport.letters import Letter, Post, Removal
from tgbot.transport.pacing import PLAY_WAITS_SECONDS, Urgency, urgency_of

# Seconds until the chat has a call to make, with so many to spare.
Wait = Callable[[int], float]

_RANKS = {urgency: rank for rank, urgency in enumerate(Urgency)}
_PLAY = (Urgency.REFUSAL, Urgency.PLAY, Urgency.MARK)
_MERGES_WITH = {
    Urgency.ALARM: (Urgency.ALARM,),
    Urgency.REFUSAL: _PLAY,
    Urgency.PLAY: _PLAY,
    Urgency.READING: (Urgency.READING,),
}
_REFUSALS = -1  # They take their turn as a topic would.


@dataclass(eq=False)
class Queued:
    """A letter, with the ids of all the outbox rows that it delivers."""

    letter: Letter
    ids: list[int]
    since: datetime
    # The message that its card has now, or 0. None until that has been looked up.
    address: int | None = field(init=False)

    def __post_init__(self) -> None:
        self.forget_address()

    def forget_address(self) -> None:
        if isinstance(post := self.letter, Post):
            matters = post.card and (post.sole or post.pin or not post.anew)
            self.address = None if matters or post.part or post.refresh else 0
        else:
            self.address = None if isinstance(post, Removal) and post.part else 0

    @property
    def post(self) -> Post:
        assert isinstance(self.letter, Post)
        return self.letter

    @property
    def card(self) -> str:
        return self.letter.card if isinstance(self.letter, Post) else ""

    @property
    def edits(self) -> int:
        """The message, if it does."""
        return self.address if self.address and not self.post.anew else 0

    @property
    def is_ready(self) -> bool:
        """Its card has been looked up, and if it is a refresh, found."""
        is_refresh = isinstance(self.letter, Post) and self.letter.refresh
        return bool(self.address) if is_refresh else self.address is not None

    @property
    def urgency(self) -> Urgency:
        return urgency_of(self.letter) if isinstance(self.letter, Post) else Urgency.PLAY

    @property
    def line(self) -> int:
        return _REFUSALS if self.urgency is Urgency.REFUSAL else self.post.topic

    def age(self, now: datetime) -> float:
        """Rounded up, so that a sleep until some age is not followed by one of a microsecond."""
        return max((now - self.since).total_seconds(), 0) + 1e-3

    def is_overdue(self, now: datetime) -> bool:
        """Of a chore: whether it may now go before play."""
        return self.age(now) >= self.urgency.steps[1][0]

    def ready_in(self, now: datetime, wait: Wait) -> float:
        age = self.age(now)
        return min(max(since - age, wait(spare)) for since, spare in self.urgency.steps)


class ChatQueue:
    def __init__(self) -> None:
        self.items: list[Queued] = []
        self._turns = count(1)
        self._last_turn: dict[int, int] = {}  # By the line.

    def put(self, item: Queued) -> None:
        """A new version of a waiting card takes the old one's place."""
        if isinstance(new := item.letter, Post) and (versions := self._versions(item)):
            waiting = versions[-1]
            old = waiting.post
            if old.refresh or _is_repeat(new, old):
                self._supersede(waiting, item)
            elif not new.anew and not new.replaces:
                waiting.letter = replace(
                    old,
                    text=new.text,
                    keys=new.keys,
                    alarm=old.alarm or new.alarm,
                    final=new.final,
                    pace=new.pace if old.pace == "reading" else old.pace,
                )
                waiting.ids += item.ids
                return
        self.items.append(item)

    def put_back(self, items: list[Queued]) -> None:
        later, self.items = self.items, []
        for each in (*items, *later):
            self.put(each)

    def first(self) -> Queued:
        """The next, where nothing is paced."""
        if len(self.items) == 1:
            return self.items[0]
        return self._oldest_version(min(self.items, key=_tier))

    def next(self, now: datetime, wait: Wait) -> tuple[Queued, float]:
        """The letter that can go soonest, and in how many seconds."""
        if free := next((each for each in self.items if not isinstance(each.letter, Post)), None):
            return free, 0
        turns = self._in_turn()
        patience = PLAY_WAITS_SECONDS * len(turns)

        def leaves_time_for_play(chore: Queued) -> bool:
            spare = chore.urgency.spare(chore.age(now))
            return all(
                each.urgency is Urgency.PLAY
                and wait(spare + place) <= max(patience - each.age(now), 0)
                for place, each in enumerate(turns, start=1)
            )

        chores = [each for each in self._oldest_of_each_kind() if leaves_time_for_play(each)]
        overdue = [each for each in chores if each.is_overdue(now)]
        soonest = min((*overdue, *turns[:1], *chores), key=lambda each: each.ready_in(now, wait))
        return self._oldest_version(soonest), soonest.ready_in(now, wait)

    def take(self, item: Queued, now: datetime, wait: Wait | None = None) -> list[Queued]:
        """With all that can go in the same call: as one new message, or as edits of one."""
        taken = [item]
        if isinstance(item.letter, Post):
            if wait and item.urgency.is_awaited:
                self._last_turn[item.line] = next(self._turns)
            if wait:
                taken = self._sharing_with(item, now, wait)
            if item.edits and all(each.edits == item.edits for each in taken):
                same = (each for each in self.items if each.edits == item.edits)
                taken = [each for each in same if self._oldest_version(each) is each]
        for each in taken:
            self.items.remove(each)
        return taken

    def moved(self, card: str) -> None:
        """Later versions of a card that has just been sent must look it up again."""
        for each in self.items:
            if card and each.card == card:
                each.forget_address()

    def messages_waiting(self) -> int:
        """About how many messages it will take to show what the table awaits."""
        messages = 0
        room: dict[int, float] = {}  # What is left of each topic's last message.
        for item in self.items:
            if isinstance(post := item.letter, Post) and item.urgency.is_awaited:
                share = _share_of_message(post)
                if share > room.get(post.topic, 0):
                    messages, room[post.topic] = messages + 1, 1
                room[post.topic] -= share
        return messages

    def _supersede(self, old: Queued, new: Queued) -> None:
        self.items.remove(old)
        new.ids += old.ids
        if new.urgency is old.urgency:
            new.since = old.since
        elif old.urgency is Urgency.MARK:
            # The round is over, and its result is now what those who picked are waiting for.
            for each in self.items:
                if each.urgency is Urgency.PLAY:
                    each.since = min(each.since, old.since)

    def _versions(self, item: Queued) -> list[Queued]:
        if item.card:
            return [each for each in self.items if each.card == item.card]
        if item.urgency is not Urgency.CALL:
            return []
        calls = (each for each in self.items if each.urgency is Urgency.CALL)
        return [one for one in calls if (one.line, one.post.text) == (item.line, item.post.text)]

    def _oldest_version(self, item: Queued) -> Queued:
        """No version of a card overtakes an older one."""
        return next(iter(self._versions(item)), item)

    def _in_turn(self) -> list[Queued]:
        """An alarm, or else each line's first letter, beginning with the longest unserved."""
        firsts: dict[int, Queued] = {}
        for item in self.items:
            if item.urgency is Urgency.ALARM:
                return [item]
            if item.urgency.is_awaited:
                firsts.setdefault(item.line, item)
        return sorted(firsts.values(), key=lambda item: self._last_turn.get(item.line, 0))

    def _oldest_of_each_kind(self) -> list[Queued]:
        """Of the chores, the most urgent kind first."""
        chores = (each for each in self.items if not each.urgency.is_awaited)
        newest_first = sorted(chores, key=lambda each: each.since)[::-1]
        oldest = {each.urgency: each for each in newest_first}
        return sorted(oldest.values(), key=lambda each: _RANKS[each.urgency])

    def _sharing_with(self, item: Queued, now: datetime, wait: Wait) -> list[Queued]:
        """Cards merge once calls run short. When they run out, an awaited edit moves down too."""
        others = list(self._companions(item, now))
        calls = len(others) + 1
        if not others or not wait(item.urgency.spare(0) + calls + 1):
            return [item]
        may_move = item.urgency.is_awaited and wait(calls) > 0
        if not item.post.may_merge or (item.edits and not may_move):
            return [item]
        taken = [item]
        for other in others:
            if other.edits and not may_move:
                continue
            if not self._can_join(other, taken):
                break
            taken.append(other)
        return sorted(taken, key=self.items.index)

    def _companions(self, item: Queued, now: datetime) -> Iterator[Queued]:
        """Of its topic. Marks that play has kept waiting too long go along with it."""
        posts = (each for each in self.items if each is not item and isinstance(each.letter, Post))
        near = [each for each in posts if each.post.topic == item.post.topic]
        for kind in _MERGES_WITH.get(item.urgency, ()):
            for other in near:
                if other.urgency is kind and (kind is not Urgency.MARK or other.is_overdue(now)):
                    yield other

    def _can_join(self, item: Queued, taken: list[Queued]) -> bool:
        post, first = item.post, taken[0].post
        return (
            post.may_merge
            and (post.game, post.member_of) == (first.game, first.member_of)
            and self._oldest_version(item) is item
            and bundles.are_readable(bundles.parts_of(each.post for each in (*taken, item)))
        )


def _tier(item: Queued) -> int:
    return 0 if item.urgency is Urgency.ALARM else 1 if item.urgency.is_awaited else 2


def _is_repeat(new: Post, old: Post) -> bool:
    """Asked for again before it was posted, a list or a call is posted once."""
    if old.pace == "call":
        return True
    is_list = old.sole or old.pace in ("reading", "board")
    return new.anew and is_list and old.topic == new.topic and not (old.replaces or old.otherwise)


def _share_of_message(post: Post) -> float:
    if not post.may_merge:
        return 1
    text = markup.share_of_message(post.text) / bundles.FULL_AT
    return min(max(text, len(post.keys) / bundles.MOST_ROWS), 1)
