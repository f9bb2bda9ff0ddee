"""A check for more characters than one message can list takes several cards, each edited alone."""

from collections.abc import Iterator
from dataclasses import replace

from domain.game.state import Request
from tgbot.game.cards import Card
from tgbot.game.request_cards import request_card
from tgbot.game.russian import lines
from tgbot.game.stage import AnyStage
from tgbot.markup import MOST_CALLED, italic, unmentioned

_ON_A_PAGE = 20  # They still fit once each has a result and its dice.


def request_cards(stage: AnyStage, request: Request) -> Iterator[Card]:
    pages = _pages(request)
    if len(pages) == 1:
        yield request_card(stage, request)
        return
    called: set[int | None] = set()
    for place, (key, page) in enumerate(pages.items(), start=1):
        card = request_card(stage, page)
        text = card.text if len(called) < MOST_CALLED else unmentioned(card.text)
        called.update(stage.game.character(who).owner for who in page.characters)
        yield replace(card, text=lines(text, italic(f"Часть {place} из {len(pages)}")), key=key)


def page_keys(request: Request) -> list[str]:
    return list(_pages(request))


def _pages(request: Request) -> dict[str, Request]:
    """By their cards' keys, which all end in the request's number."""
    everyone = [*request.characters, *request.left_out]
    if len(everyone) <= _ON_A_PAGE:
        return {f"request.{request.id}": request}
    pages = {}
    for start in range(0, len(everyone), _ON_A_PAGE):
        listed = everyone[start : start + _ON_A_PAGE]
        pages[f"request{start or ''}.{request.id}"] = replace(
            request,
            characters=tuple(who for who in listed if who not in request.left_out),
            left_out={who: why for who, why in request.left_out.items() if who in listed},
        )
    return pages
