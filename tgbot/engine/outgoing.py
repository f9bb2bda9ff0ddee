"""A visit's answers, as letters for the outbox and a pop-up."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from pydantic import BaseModel

from eventstore import questions
from eventstore.games import GameRecord, random_key
from eventstore.questions import Question
from eventstore.writes import Write
from tgbot import markup
from tgbot.engine.callbacks import CANCEL, Choice, Tap
from tgbot.game.call import AnyCall
from tgbot.game.cards import MOST_BUTTONS, Ask, Card, Prompt
from tgbot.transport.letters import Key, Letter, Post, Removal

POPUP_LENGTH = 200
PROMPT_SIGN = "✍️"


class Options(BaseModel):
    """The body of a stored question."""

    lines: list[str]
    replied_to: int | None = None  # The member whose message the first command answered.
    admins_only: bool = False


@dataclass
class Outgoing:
    chat: int = 0
    scene: int = 0
    letters: list[Letter] = field(default_factory=list)
    popup: str = ""
    alert: bool = False  # The pop-up stays until it is dismissed.

    def say(self, text: str, reply_to: int = 0) -> None:
        self._post(Post(self.chat, text, self.scene, reply_to=reply_to))

    def pop(self, text: str, *, alert: bool = False) -> None:
        self.popup, self.alert = markup.brief(text, POPUP_LENGTH), alert

    def card(self, card: Card, game: GameRecord | None, chat: int = 0, scene: int = 0) -> None:
        """To this visit's own chat and topic, unless another chat is given."""
        if not chat:
            chat, scene = self.chat, self.scene
        scene = scene if card.scene is None else card.scene
        button_key = game and game.button_key
        owner = "chat" if card.chat_wide else game and game.id
        keys = tuple(
            tuple(
                Key(
                    b.label,
                    Tap(game=button_key, debounced=b.debounced, line=b.line).pack(),
                    b.style,
                )
                for b in row
            )
            for row in card.buttons
        )
        self._post(
            Post(
                chat,
                card.text,
                topic=scene if chat < 0 else 0,
                keys=keys,
                card=f"{owner}:{card.key}" if card.key and owner else "",
                anew=card.anew,
                refresh=card.refresh,
                alarm=card.alarm,
                pin=card.pin,
                file=(card.attachment.name, card.attachment.path) if card.attachment else None,
            )
        )

    def ask(self, ask: Ask, write: Write, asked: Question, options: Options, now: datetime) -> None:
        keys: list[tuple[Key, ...]] = []
        for row in ask.options:
            if len(options.lines) + len(row) >= MOST_BUTTONS:
                break
            numbers = enumerate(row, start=len(options.lines))
            keys.append(tuple(Key(b.label, _choice(asked, n), b.style) for n, b in numbers))
            options.lines += (button.line for button in row)
        if ask.cancel:
            keys.append((Key("Отмена", _choice(asked, CANCEL)),))
        if keys:
            questions.ask(write, asked._replace(body=options.model_dump_json()), now)
        self._post(Post(self.chat, ask.text, self.scene, tuple(filter(None, keys))))

    def prompt(self, prompt: Prompt, write: Write, asked: Question, call: AnyCall) -> None:
        who = markup.mention(call.sender.user_id, call.sender.name)
        text = f"{PROMPT_SIGN} {who}, ответьте на это сообщение.\n{prompt.text}".strip()
        body = Options(lines=[prompt.line]).model_dump_json()
        questions.ask(write, asked._replace(prompt=markup.plain(text), body=body), call.now)
        self._post(Post(self.chat, text, self.scene, force_reply=True))

    def replace_menu(self, message: int) -> None:
        """The menu turns into the first answer to its own topic, or else goes away."""
        for place, post in enumerate(self.letters):
            if not isinstance(post, Post) or post.refresh:
                continue
            if (post.chat, post.topic) == (self.chat, self.scene):
                self.letters[place] = replace(post, replaces=message)
                return
        self.remove(message)

    def remove(self, message: int) -> None:
        self.letters.append(Removal(self.chat, message))

    def _post(self, post: Post) -> None:
        if post.card:
            # It has to stay one message to be edited.
            text = markup.clip(post.text, markup.MESSAGE_LENGTH)
            self.letters.append(replace(post, text=text))
            return
        *first, last = markup.split(post.text)
        self.letters += (Post(post.chat, part, post.topic, alarm=post.alarm) for part in first)
        self.letters.append(replace(post, text=last) if first else post)


def new_question(chat: int, user_id: int | None, game: GameRecord | None) -> Question:
    return Question(random_key(12), chat, user_id, game.id if game else None, None, "")


def _choice(question: Question, option: int) -> str:
    return Choice(question=question.id, option=option).pack()
