"""An outcome as letters for the outbox. All that a command says passes the gate in `send`."""

from dataclasses import replace

from pydantic import BaseModel

from domain.game.events import PUBLIC
from eventstore import questions
from eventstore.games import GameRecord, random_key
from eventstore.questions import Question
from tgbot import markup
from tgbot.engine.callbacks import CANCEL, Choice, Tap
from tgbot.engine.origin import Origin, Outcome, Outgoing, Place
from tgbot.engine.topics import kept_apart
from tgbot.engine.unit_of_work import UnitOfWork
from tgbot.game.call import Sender, Upload
from tgbot.game.cards import MOST_BUTTONS, Ask, Button, Card, Notice, Prompt, shortened
from tgbot.game.russian import dotted, lines
from tgbot.transport.letters import Key, Letter, Post, Removal

POPUP_LENGTH = 200
PROMPT_SIGN = "✍️"


class SecretForGroup(Exception):
    """A fault in our code. The update is set aside, and nothing of it is sent or stored."""


class Options(BaseModel):
    """The body of a stored question."""

    lines: list[str]
    replied_to: int | None = None  # The member whose message the first command answered.
    admins_only: bool = False
    # The files that came with the first command, and in the message that it answered.
    upload: Upload | None = None
    replied_upload: Upload | None = None
    takes_file: bool = False


async def send(outcome: Outcome, origin: Origin, work: UnitOfWork) -> None:
    for message in outcome.messages:
        work.letters += _fitted(await _post(message, origin, work))
    if popup := outcome.popup or (origin.pressed and _preview(outcome)):
        work.popup, work.popup_stays = markup.brief(popup, POPUP_LENGTH), outcome.refused


def _preview(outcome: Outcome) -> str:
    """What is tapped open may have to wait for play, but a pop-up costs the chat nothing."""
    cards = (each.content for each in outcome.messages if isinstance(each.content, Card))
    return next((card.text for card in cards if card.pace == "reading"), "")


async def _post(message: Outgoing, origin: Origin, work: UnitOfWork) -> Post:
    content, to, audience, otherwise, unread = message
    if audience != PUBLIC and not to.private:
        raise SecretForGroup(f"a {type(content).__name__} drawn for {audience}")
    record, switch = work.game.record if work.game else None, None
    if record and to.private and (others := await _other_games(to.chat, record, work)):
        title = work.services.catalogue.title_of(record)
        name = dotted(f"«{title}»", record.chat_title, record.topic_title)
        content = replace(content, text=lines(content.text, markup.italic(f"Игра {name}")))
        switch = _key(_switch(others, work), record)
    match content:
        case Card():
            post = _card(content, to, record)
        case Notice():
            post = _notice(content, to, origin, record)
        case Ask():
            post = _menu(content, replace(origin, place=to), work)
        case Prompt():
            post = _prompt(content, origin, work)
    if record and not to.private:
        post = await kept_apart(post, record, work)
    if switch and not post.force_reply:
        post = replace(post, keys=(*post.keys, (switch,)))
    if otherwise:
        post = replace(post, otherwise=tuple([await _post(one, origin, work) for one in otherwise]))
    if record and unread and audience.member:
        post = replace(post, unread=(record.id, audience.member, unread))
    if record and to.private and to.chat != origin.sender.user_id:
        post = replace(post, member_of=record.chat_id or 0)
    return post


async def _other_games(user_id: int, record: GameRecord, work: UnitOfWork) -> list[GameRecord]:
    seats = await work.services.seats_of(user_id)
    return [other for other, absent in seats if other.id != record.id and not absent]


def _switch(others: list[GameRecord], work: UnitOfWork) -> Button:
    if len(others) > 1:
        return Button("Другая игра", "games")
    title = shortened(work.services.catalogue.title_of(others[0]), 17)
    return Button(f"Другая игра: {title}", f"usegame {others[0].id}")


def replace_menu(letters: list[Letter], place: Place, message: int, menu: str) -> None:
    """The menu turns into the first answer to its own topic, or else goes away."""
    for at, post in enumerate(letters):
        if isinstance(post, Post) and not post.refresh and (post.chat, post.topic) == place:
            letters[at] = replace(post, replaces=message, part=menu)
            return
    letters.append(Removal(place.chat, message, part=menu))


def _notice(notice: Notice, to: Place, origin: Origin, game: GameRecord | None) -> Post:
    post = Post(to.chat, notice.text, to.scene, reply_to=origin.message, game=_id_of(game))
    return replace(post, pace="refusal") if notice.of_flooding else post


def _id_of(game: GameRecord | None) -> str:
    return game.id if game else ""


def _card(card: Card, to: Place, game: GameRecord | None) -> Post:
    owner = "chat" if card.chat_wide else game and game.id
    keys = tuple(tuple(_key(button, game) for button in row) for row in card.buttons)
    return Post(
        to.chat,
        card.text,
        topic=0 if to.private else to.scene if card.scene is None else card.scene,
        keys=keys,
        card=f"{owner}:{card.key}" if card.key and owner else "",
        anew=card.anew,
        sole=card.sole,
        final=card.final,
        refresh=card.refresh,
        alarm=card.alarm,
        pin=card.pin,
        file=(card.attachment.name, card.attachment.path) if card.attachment else None,
        is_photo=bool(card.attachment and card.attachment.is_photo),
        game="" if card.chat_wide else _id_of(game),
        pace=card.pace,
        whose=card.whose,
    )


def _key(button: Button, game: GameRecord | None) -> Key:
    tap = Tap(game=game and game.button_key, debounced=button.debounced, line=button.line)
    return Key(button.label, tap.pack(), button.style, button.url)


def _menu(ask: Ask, origin: Origin, work: UnitOfWork) -> Post:
    id = random_key(12)
    options = Options(lines=[], replied_to=origin.reply.member, admins_only=ask.admins_only)
    options.upload, options.replied_upload = origin.upload, origin.reply.upload
    keys: list[tuple[Key, ...]] = []
    for row in ask.options:
        if len(options.lines) + len(row) >= MOST_BUTTONS:
            break
        numbers = enumerate(row, start=len(options.lines))
        keys.append(tuple(Key(b.label, _choice(id, n), b.style) for n, b in numbers))
        options.lines += (button.line for button in row)
    if ask.cancel:
        keys.append((Key("Отмена", _choice(id, CANCEL)),))
    if keys:
        _keep_question(id, None, options, origin, work)
    return Post(
        origin.place.chat,
        ask.text,
        origin.place.scene,
        tuple(filter(None, keys)),
        game=_id_of(work.game.record if work.game else None),
        pace=ask.pace,
        whose=_known_as(origin.sender, work),
        menu=id if keys else "",
    )


def _known_as(sender: Sender, work: UnitOfWork) -> str:
    person = work.game.person(sender.user_id) if work.game else None
    played = work.loaded.head.game.world.played_by(person.member) if person else None
    return played.name if played else sender.name


def _prompt(prompt: Prompt, origin: Origin, work: UnitOfWork) -> Post:
    who = markup.mention(origin.sender.user_id, origin.sender.name)
    text = f"{PROMPT_SIGN} {who}, ответьте на это сообщение.\n{prompt.text}".strip()
    options = Options(lines=[prompt.line], takes_file=prompt.takes_file)
    _keep_question(random_key(12), markup.plain(text), options, origin, work)
    return Post(origin.place.chat, text, origin.place.scene, force_reply=True)


def _keep_question(
    id: str, prompt: str | None, options: Options, origin: Origin, work: UnitOfWork
) -> None:
    asked, game = origin.sender.user_id or None, work.game.record.id if work.game else None
    question = Question(id, origin.place.chat, asked, game, prompt, options.model_dump_json())
    questions.ask(work.write, question, work.services.clock.now())


def _choice(question: str, option: int) -> str:
    return Choice(question=question, option=option).pack()


def _fitted(post: Post) -> list[Post]:
    if post.card:
        # It has to stay one message to be edited.
        text = markup.clip(post.text, markup.MESSAGE_LENGTH)
        return [post if text == post.text else replace(post, text=text)]
    *first, last = markup.split(post.text)
    parts = [replace(post.bare(part), alarm=post.alarm, pace=post.pace) for part in first]
    return [*parts, replace(post, text=last) if first else post]
