"""Everything that the emulated Telegram knows. People act on it from one side, the bot from the
other."""

from collections import defaultdict, deque
from collections.abc import Callable
from pathlib import Path

from tgbot.clock import Clock
from tgbot.sandbox.emulator.entities import mentioned
from tgbot.sandbox.emulator.errors import Json
from tgbot.sandbox.emulator.faults import Fault
from tgbot.sandbox.emulator.model import (
    NEWER_RIGHTS,
    Chat,
    Document,
    Message,
    Photo,
    Press,
    User,
    member_payload,
)
from tgbot.sandbox.emulator.photos import photo_size
from tgbot.sandbox.emulator.updates import UpdateQueue
from tgbot.sandbox.emulator.webhook import Webhook


class World:
    def __init__(self, clock: Clock, privacy: bool = False, flood: bool = False) -> None:
        self.clock = clock
        self.username = "SotkaBot"
        self.bot = User(7_000_000_100, "Сотка", self.username, is_bot=True)

        self.privacy = privacy
        self.flood = flood
        self.outage = False
        # What Telegram does not document is a switch, so that the bot is tested both ways.
        self.cyrillic_commands_delivered = True
        self.other_bot_posted_last = False
        self.members_hidden = False  # A bot that is no admin is told that everyone has left.
        self.edits_share_budget = True
        self.press_expiry_seconds = 15.0
        # A server of one's own: the folder of its local mode, and whether it lacks newer fields.
        self.local_folder: Path | None = None
        self.is_older = False

        self.users = {self.bot.id: self.bot}
        self.chats: dict[int, Chat] = {}
        self.presses: dict[str, Press] = {}
        self.files: dict[str, Document] = {}
        self.updates = UpdateQueue(clock)
        self.webhook = Webhook(self.updates, clock)
        self.faults: defaultdict[str, deque[Fault]] = defaultdict(deque)

        self.commands: dict[tuple[str, int, int], list[Json]] = {}
        self.description = ""
        self.short_description = ""
        self.changes: list[Message] = []
        self.errors: list[tuple[str, int, str]] = []
        # Called after each call of the bot's, so that a watcher need not poll.
        self.on_call: Callable[[], None] | None = None

    @property
    def token(self) -> str:
        return f"{self.bot.id}:sandbox-token-that-opens-nothing-real"

    def member(self, user: User, status: str) -> Json:
        body = member_payload(user, status)
        return {k: v for k, v in body.items() if not (self.is_older and k in NEWER_RIGHTS)}

    def new_message(self, chat: Chat, sender: User, topic: int | None = None) -> Message:
        return Message(chat.next_message_id(), chat, sender, self.clock.now(), topic=topic)

    def write(self, message: Message, text: str, entities: list[Json]) -> None:
        message.text, message.entities = text, entities
        message.mentions = mentioned(text, entities, self.users)

    def mark_edited(self, message: Message) -> None:
        message.edits += 1
        message.extra["edit_date"] = int(self.clock.now().timestamp())

    def attach(self, message: Message, document: Document) -> None:
        file_id = f"file{len(self.files) + 1}"
        self.files[file_id] = message.document = document
        if isinstance(document, Photo):
            message.extra["photo"] = [self.file_payload(file_id) | photo_size(document.content)]
        else:
            message.extra["document"] = self.file_payload(file_id) | {"file_name": document.name}

    def file_payload(self, file_id: str) -> Json:
        size = len(self.files[file_id].content)
        return {"file_id": file_id, "file_unique_id": f"unique-{file_id}", "file_size": size}

    def menu(self, chat: Chat, user: User) -> list[Json]:
        """The commands that this person is offered here: the narrowest scope that has any."""
        scopes = [("chat", chat.id, 0), ("all_private_chats", 0, 0)]
        if chat.kind != "private":
            scopes = [
                ("chat_member", chat.id, user.id),
                ("chat_administrators", chat.id, 0),
                ("chat", chat.id, 0),
                ("all_chat_administrators", 0, 0),
                ("all_group_chats", 0, 0),
            ]
        if user != chat.owner and user.id not in chat.admins:
            scopes = [scope for scope in scopes if not scope[0].endswith("administrators")]
        menus = (self.commands.get(scope) for scope in [*scopes, ("default", 0, 0)])
        return next(filter(None, menus), [])
