"""What one call delivers, and what is left to send after it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from tgbot import markup
from tgbot.transport import bundles
from tgbot.transport.bundles import Parts
from tgbot.transport.chat_queue import Queued
from tgbot.transport.letters import Letter, Post, Removal

_MOVED = "⤵️ Эта карточка устарела, свежая — ниже."
# Telegram is reported to notify only the first few people whom a message mentions.
_NOTIFIED_AT_ONCE = 5


class Parcel(NamedTuple):
    items: list[Queued]
    letter: Letter
    address: int = 0  # The message that it edits.
    parts: Parts | None = None  # Of a merged message, as they are to be.
    former: int = 0  # The message that a lone card has had until now.


def alone(item: Queued) -> Parcel:
    return Parcel([item], item.letter, item.edits, former=item.address or 0)


def merged(items: list[Queued]) -> Parcel:
    """One new message. A card that moves down into it has called its people already."""
    posts = [
        replace(each.post, text=markup.unmentioned(each.post.text)) if each.edits else each.post
        for each in items
    ]
    parts = bundles.parts_of(posts)
    told = tuple(dict.fromkeys(each for post in posts for each in post.otherwise))
    return Parcel(items, replace(_showing(parts, posts[0]), otherwise=told), 0, parts)


def edit_of(message: int, parts: Parts, items: list[Queued]) -> Parcel:
    """Of a merged message. Items that it cannot take are left out, and set to go another way."""
    taken = []
    for item in items:
        changed = bundles.edited(parts, item.post)
        if changed is not None and bundles.fit(changed):
            parts = changed
            taken.append(item)
        elif changed and item.card:
            item.letter = replace(item.post, anew=True, sole=True, refresh=False)
        else:
            item.address = 0
    first = items[0].post
    if not parts:
        return Parcel(taken, Removal(first.chat, message), message, parts)
    return Parcel(taken, replace(_showing(parts, first), refresh=True), message, parts)


def _showing(parts: Parts, like: Post) -> Post:
    return replace(like.bare(bundles.text_of(parts)), keys=bundles.keys_of(parts))


def sequels(parcel: Parcel, message: int, undeletable: int = 0) -> Iterator[Letter]:
    """The letters that follow from its having become this message, and left that one."""
    if undeletable:
        yield Post(parcel.letter.chat, "", refresh=True, replaces=undeletable)
    if not message or not isinstance(sent := parcel.letter, Post):
        return
    is_merged = parcel.parts is not None
    for item in parcel.items:
        post = item.post
        if item.address and item.address != message and (post.sole or is_merged):
            yield replace(post.bare(_MOVED), refresh=True, replaces=item.address, part=post.card)
        if is_merged and post.replaces and not post.refresh:
            yield Removal(post.chat, post.replaces)
    if sent.chat < 0 and message != parcel.address and markup.has_mention(sent.text):
        yield from _calls(sent, message)


def _calls(post: Post, message: int) -> Iterator[Post]:
    people = list(markup.mentions_in(post.text).items())[: markup.MOST_CALLED]
    for start in range(_NOTIFIED_AT_ONCE, len(people), _NOTIFIED_AT_ONCE):
        names = ", ".join(markup.mention(*each) for each in people[start:][:_NOTIFIED_AT_ONCE])
        yield replace(post.bare(f"🔔 {names}: это и для вас"), reply_to=message, pace="call")
