"""Whom a command is about, and whether its sender may act for them."""

import re
from collections.abc import Container, Iterable

from domain.game.refusals import Dead, NotYours
from domain.game.state import Character
from tgbot.game.call import AnyCall
from tgbot.parsing.errors import Ambiguous, Reworded
from tgbot.parsing.targets import lone_name, take_namesakes, take_targets
from tgbot.parsing.words import Words

_NEXT_NAME = re.compile(r"(?:,? +и +|, *)(?=\S)")
_AND = re.compile(r"(?:и|\+) ")
_AND_EVERYONE = re.compile(r"и все[мх]?(?: остальн\w+| игрок\w+|(?! +[а-я]))")


def whom(call: AnyCall, words: Words, question: str) -> tuple[int, ...]:
    """Those named next, «все», or the one replied to; or else a question with «Все игроки»."""
    return addressees(call, words, question)[0]


def addressees(call: AnyCall, words: Words, question: str) -> tuple[tuple[int, ...], bool]:
    """As `whom`, and whether they were called as «все»."""
    everyone, cast = call.everyone(words), call.cast()
    if everyone and not words.ahead(words.position).take_pattern(_AND):
        named = []
    else:
        named = take_targets(words, cast)
    if named and words.take_pattern(_AND_EVERYONE):
        everyone = call.everyone(Words("все"))
    words.expect(lone_name(call.cast(guesses=False), "" if everyone else "Тоже цель"))
    found = tuple(dict.fromkeys(everyone + named))
    return found or (replied_or_asked(call, words, question),), bool(everyone) and not named


def each_in_turn(call: AnyCall, words: Words, question: str) -> int:
    """The target of a command about one character. For «Лом и Кабан» it is run for each."""
    head, cast = words.text[: words.position], call.cast(guesses=False)
    named = call.everyone(words) or [*take_namesakes(words, cast)] or [call.target(words, question)]
    while (joint := _NEXT_NAME.match(words.text, words.position)) and words.peek(cast):
        if "и" not in joint[0] and words.text[joint.end()].islower():
            break  # «Кабан, лом»
        named.append(words.need_name(cast))
    if len(named) > 1:
        first, *others = (f"{head} #{who} {words.leftover().text}".strip() for who in named)
        raise Reworded(first, *(f"{call.verb} {args}" for args in others))
    return named[0]


def replied_or_asked(call: AnyCall, words: Words, question: str) -> int:
    """For a command that may be about several, and has named nobody."""
    if call.replied_character:
        return call.replied_character.id
    # After another argument, a word in lower case is more likely the reason than a name.
    first = words.next_word[:1]
    if first.isupper() or (first.isalpha() and not words.last.end):
        question = f"{words.unknown_name().reason} {question}"
    doubt = call.which_character(question)
    if isinstance(doubt, Ambiguous) and not call.whole_table and len(call.players()) > 1:
        raise Ambiguous(doubt.question, (("Все игроки", f"все {call.args}"), *doubt.options))
    raise doubt


def own_actor(call: AnyCall, named: int | None) -> int:
    """Who acts. The rules check it too; here it spares a person menus that end in a refusal."""
    character = call.stage.game.character(call.actor(named))
    require_own(call, character)
    if not character.alive:
        raise Dead(character.id)
    return character.id


def require_own(call: AnyCall, character: Character) -> None:
    if character.owner != call.member and not call.is_gm:
        raise NotYours(character.id)


def everyone_written(call: AnyCall, characters: Iterable[int]) -> str:
    """Those who were called as «все», as a button's line calls them again."""
    others = set(call.players()) - set(characters)
    return f"все кроме {references(sorted(others))}" if others else "все"


def references(characters: Iterable[int]) -> str:
    """The characters as a button's line names them."""
    return " ".join(f"#{character}" for character in characters)


def others(call: AnyCall, but: Container[int | None]) -> list[Character]:
    return call.offered(each for each in call.stage.world.living() if each.id not in but)


def target_or_asked(call: AnyCall, words: Words, question: str) -> int:
    """For a command that named nobody: the one replied to, or else a question."""
    if call.replied_character:
        return call.replied_character.id
    if words and not words.last.end:
        raise words.unknown_name()
    own = call.own.id if call.own and not call.is_gm else None
    raise call.which_character(question, others(call, {own}))


def who_acts(call: AnyCall, target: int | None, args: str) -> int:
    """A player's own character. A GM is asked, and the answer goes at the `{}` of `args`."""
    if call.is_gm:
        raise call.which_character("Кто действует?", others(call, {target}), args)
    return call.actor()
