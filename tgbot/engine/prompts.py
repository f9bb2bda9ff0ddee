"""Which prompt a message answers, and what becomes of the prompt then."""

from datetime import timedelta

from eventstore import questions
from eventstore.questions import Question
from tgbot.engine.access import current_game
from tgbot.engine.circumstances import is_ours, replied_to, text_of
from tgbot.engine.origin import Outcome, Place
from tgbot.engine.sending import PROMPT_SIGN, Options
from tgbot.engine.unit_of_work import UnitOfWork
from tgbot.game.cards import Prompt
from tgbot.transport.shapes import Message

_LASTS_IN_PRIVATE = timedelta(hours=1)


def is_prompt(message: Message | None, work: UnitOfWork) -> bool:
    return bool(message and is_ours(message, work) and text_of(message).startswith(PROMPT_SIGN))


def line_of(prompt: Question) -> str:
    return Options.model_validate_json(prompt.body).lines[0]


def takes_file(prompt: Question) -> bool:
    return Options.model_validate_json(prompt.body).takes_file


async def answered_by(message: Message, place: Place, work: UnitOfWork) -> Question | None:
    """Found by its text, since a quick reply can come before we learn the prompt's message id."""
    replied, author = replied_to(message), message.from_user
    # In a private chat the latest prompt can be answered without replying to it.
    if not is_prompt(replied, work) and (replied or not place.private):
        return None
    since = message.date - _LASTS_IN_PRIVATE if place.private else None
    # Two games of one forum may well have asked the same thing.
    here = None if place.private else await current_game(place, work)
    for prompt in await questions.prompts_in(work.services.db, place.chat, since):
        theirs = message.sender_chat or (author and author.id == prompt.user_id)
        if (
            theirs
            and (place.private or prompt.game_id == here)
            and (replied is None or prompt.prompt == replied.text)
        ):
            return prompt
    return None


async def end(place: Place, work: UnitOfWork, answered: Question | None = None) -> None:
    """An answer ends its prompt and any repeats of it. In private, so does any other command."""
    if answered or place.private:
        for prompt in await questions.prompts_in(work.services.db, place.chat):
            if not answered or _gist(prompt) == _gist(answered):
                questions.consume(work.write, prompt)


def _gist(prompt: Question) -> object:
    return prompt.user_id, prompt.game_id, prompt.body


def asked_again(refused: Outcome, prompt: Question) -> Outcome:
    """People reply to the latest message, so the refusal is itself the prompt once more."""
    (notice,) = refused.messages
    text = f"{notice.content.text}\nОтветьте ещё раз или наберите другую команду."
    return Outcome((notice._replace(content=Prompt(text, line_of(prompt), takes_file(prompt))),))
