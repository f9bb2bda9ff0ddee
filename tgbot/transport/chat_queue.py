"""One chat's waiting letters: which goes next, and which can go as one."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from tgbot import markup
from tgbot.transport.letters import Letter, Post, Removal


@dataclass(eq=False)
class Queued:
    """A letter, with the ids of all the outbox rows that it delivers."""

    letter: Letter
    ids: list[int]
    since: datetime

    @property
    def card(self) -> str:
        return self.letter.card if isinstance(self.letter, Post) else ""

    @property
    def tokens_needed(self) -> int:
        """An alarm may overdraw the budget. An edit that nobody waits for needs some to spare."""
        if not isinstance(self.letter, Post):
            return 1
        return 0 if self.letter.alarm else 3 if self.letter.refresh else 1


@dataclass
class ChatQueue:
    items: list[Queued] = field(default_factory=list)

    def put(self, item: Queued) -> None:
        """A new version of a waiting card takes the old one's place."""
        new = item.letter
        versions = self._versions(item)
        if versions and isinstance(new, Post) and isinstance(old := versions[-1].letter, Post):
            waiting = versions[-1]
            if old.refresh:
                self.items.remove(waiting)
                item.ids += waiting.ids
            elif not new.anew and not new.replaces:
                alarm = old.alarm or new.alarm
                waiting.letter = replace(
                    old, text=new.text, keys=new.keys, alarm=alarm, final=new.final
                )
                waiting.ids += item.ids
                return
        self.items.append(item)

    def put_back(self, item: Queued) -> None:
        later, self.items = self.items, [item]
        for each in later:
            self.put(each)

    def next(self) -> Queued:
        """The most urgent. But no version of a card overtakes an older one."""
        urgent = min(self.items, key=lambda item: item.tokens_needed)
        return next(iter(self._versions(urgent)), urgent)

    def _versions(self, item: Queued) -> list[Queued]:
        return [each for each in self.items if each.card == item.card] if item.card else []

    def merge_into(self, item: Queued) -> None:
        """Move into the item the plain cards that wait for its topic, as many as fit."""
        post = item.letter
        if not isinstance(post, Post) or not post.is_plain or post.alarm:
            return
        for other in list(self.items):
            next_post = other.letter
            if other is item or not isinstance(next_post, Post) or next_post.topic != post.topic:
                continue
            if next_post.refresh:
                continue
            # The same notice to several people is said once.
            repeats = next_post.reply_to and next_post.text in post.text.split("\n\n")
            text = post.text if repeats else f"{post.text}\n\n{next_post.text}"
            if (
                not next_post.is_plain
                or next_post.member_of != post.member_of
                or not markup.fits(text)
            ):
                break
            # The text now goes at the foot of the chat, and the menus that it answers are removed.
            menus = (Removal(each.chat, each.replaces) for each in (post, next_post))
            self.items += (Queued(menu, [], other.since) for menu in menus if menu.message)
            told = tuple(dict.fromkeys(post.otherwise + next_post.otherwise))
            post = replace(post, text=text, card="", reply_to=0, replaces=0, otherwise=told)
            item.letter = post
            item.ids += other.ids
            self.items.remove(other)

    def messages_waiting(self) -> int:
        """About how many messages it will take, once plain cards are merged."""
        messages = 0
        room: dict[int, float] = {}  # What is left of each topic's last message.
        for item in self.items:
            if isinstance(post := item.letter, Post) and not post.refresh:
                share = markup.share_of_message(post.text) if post.is_plain else 1
                if share > room.get(post.topic, 0):
                    messages, room[post.topic] = messages + 1, 1
                room[post.topic] -= share
        return messages
