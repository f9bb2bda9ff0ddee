"""The Bot API methods that the bot uses."""

import re
from collections.abc import Awaitable, Callable
from datetime import timedelta

from tgbot.sandbox.emulator.entities import utf16_length
from tgbot.sandbox.emulator.errors import Json, bad_request, conflict, forbidden
from tgbot.sandbox.emulator.faults import FloodBudget
from tgbot.sandbox.emulator.model import Chat, Document, Message, Photo
from tgbot.sandbox.emulator.params import Params
from tgbot.sandbox.emulator.photos import photo_fault
from tgbot.sandbox.emulator.world import World

MAX_POPUP = 200
MAX_COMMANDS = 100
MAX_NOTIFIED = 5  # Of the people whom one message mentions: reported by users, not documented.
MAX_DOWNLOAD_BYTES = 20 * 2**20
DELETABLE_FOR = timedelta(hours=48)
_COMMAND = re.compile(r"[a-z0-9_]{1,32}")
_NOT_MODIFIED = (
    "message is not modified: specified new message content and reply markup are exactly the "
    "same as a current content and reply markup of the message"
)

Method = Callable[[Params], Awaitable[object]]


class Methods:
    """Each public coroutine is the API method of the same name."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._budget = FloodBudget()

    async def get_me(self, params: Params) -> Json:
        hears = not self._world.privacy
        abilities = {"can_join_groups": True, "can_read_all_group_messages": hears}
        return self._world.bot.payload() | abilities

    async def get_updates(self, params: Params) -> list[Json]:
        if self._world.webhook.url:
            raise conflict(
                "can't use getUpdates method while webhook is active; "
                "use deleteWebhook to delete the webhook first"
            )
        self._filter_updates(params)
        return await self._world.updates.poll(
            params.number("offset"),
            params.number("limit", 100),
            params.number("timeout"),
            throttled=self._world.flood,
        )

    async def set_webhook(self, params: Params) -> bool:
        await self._world.webhook.set(
            params.get("url", ""),
            params.get("secret_token", ""),
            params.number("max_connections", 40),
            drop_pending=params.flag("drop_pending_updates"),
        )
        self._filter_updates(params)
        return True

    async def delete_webhook(self, params: Params) -> bool:
        return await self.set_webhook(Params(params, url=""))

    async def get_webhook_info(self, params: Params) -> Json:
        return self._world.webhook.info()

    async def send_message(self, params: Params) -> Json:
        return self._send(params, *params.text(self._world.users))

    async def send_document(self, params: Params) -> Json:
        document = self._file(params, "document")
        return self._send(params, *params.caption(self._world.users), document)

    async def send_photo(self, params: Params) -> Json:
        photo = Photo(*self._file(params, "photo"))
        if fault := photo_fault(photo.content):
            raise bad_request(fault)
        return self._send(params, *params.caption(self._world.users), photo)

    async def edit_message_text(self, params: Params) -> Json:
        text, entities = params.text(self._world.users)
        message = self._message(params, "edit")
        if message.document:
            raise bad_request("there is no text in the message to edit")
        return self._edit(message, params, text, entities)

    async def edit_message_reply_markup(self, params: Params) -> Json:
        message = self._message(params, "edit")
        return self._edit(message, params, message.text, message.entities)

    async def delete_message(self, params: Params) -> bool:
        message = self._message(params, "delete")
        too_old = self._world.clock.now() - message.date >= DELETABLE_FOR
        if too_old or not (message.from_bot or _bot_manages(message.chat)):
            raise bad_request("message can't be deleted")
        del message.chat.live[message.id]
        return True

    async def pin_chat_message(self, params: Params) -> bool:
        self._pinnable(params, "pin").pinned = True
        return True

    async def unpin_chat_message(self, params: Params) -> bool:
        if "message_id" not in params:
            pinned = [message.id for message in self._chat(params).messages if message.pinned]
            params["message_id"] = max(pinned, default=0)
        self._pinnable(params, "unpin").pinned = False
        return True

    async def answer_callback_query(self, params: Params) -> bool:
        world, query_id = self._world, str(params.get("callback_query_id"))
        press = world.presses.get(query_id)
        if not press or (world.clock.now() - press.at).total_seconds() > world.press_expiry_seconds:
            raise bad_request(
                "query is too old and response timeout expired or query ID is invalid"
            )
        text = params.get("text", "")
        if utf16_length(text) > MAX_POPUP:
            raise bad_request("MESSAGE_TOO_LONG")
        del world.presses[query_id]
        press.answered, press.text = True, text
        press.alert, press.url = params.flag("show_alert"), params.get("url")
        return True

    async def get_file(self, params: Params) -> Json:
        file_id = params.get("file_id", "")
        if file_id not in self._world.files:
            raise bad_request("invalid file_id")
        if folder := self._world.local_folder:
            path = folder / self._world.token / "documents" / file_id
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(self._world.files[file_id].content)
            return self._world.file_payload(file_id) | {"file_path": str(path)}
        if len(self._world.files[file_id].content) > MAX_DOWNLOAD_BYTES:
            raise bad_request("file is too big")
        return self._world.file_payload(file_id) | {"file_path": f"documents/{file_id}"}

    async def get_chat_member(self, params: Params) -> Json:
        chat, user = self._chat(params), self._world.users.get(params.number("user_id"))
        if not user:
            raise bad_request("user not found")
        if user is self._world.bot:
            return self._world.member(user, chat.bot_status)
        if self._world.members_hidden and chat.bot_status != "administrator":
            return self._world.member(user, "left")
        return self._world.member(user, chat.status_of(user))

    async def get_chat_administrators(self, params: Params) -> list[Json]:
        chat = self._chat(params)
        if self._world.members_hidden and chat.bot_status != "administrator":
            return []
        admins = (chat.owner, *(self._world.users[id] for id in chat.admins))
        return [self._world.member(user, chat.status_of(user)) for user in admins]

    async def set_my_commands(self, params: Params) -> bool:
        commands = params.nested("commands") or []
        if len(commands) > MAX_COMMANDS:
            raise bad_request("BOT_COMMANDS_TOO_MUCH")
        for command in commands:
            if not _COMMAND.fullmatch(command["command"]):
                raise bad_request("BOT_COMMAND_INVALID")
            if not 0 < len(command["description"]) <= 256:
                raise bad_request("BOT_COMMAND_DESCRIPTION_INVALID")
        scope = Params(params.nested("scope") or {"type": "default"})
        chat_id = self._chat(scope).id if "chat_id" in scope else 0
        self._world.commands[scope["type"], chat_id, scope.number("user_id")] = commands
        return True

    async def set_my_description(self, params: Params) -> bool:
        if len(params.get("description", "")) > 512:
            raise bad_request("BOT_DESC_INVALID")
        self._world.description = params.get("description", "")
        return True

    async def set_my_short_description(self, params: Params) -> bool:
        if len(params.get("short_description", "")) > 120:
            raise bad_request("BOT_SHARETEXT_INVALID")
        self._world.short_description = params.get("short_description", "")
        return True

    def _filter_updates(self, params: Params) -> None:
        if (allowed := params.nested("allowed_updates")) is not None:
            self._world.updates.allowed = allowed

    def _file(self, params: Params, kind: str) -> Document:
        file = params.get(kind)
        if isinstance(file, str):
            part = file.removeprefix("attach://")
            file = params.get(part) if part != file else self._world.files.get(file)
        if not isinstance(file, Document):
            raise bad_request(f"there is no {kind} in the request")
        if not file.content:
            raise bad_request("file must be non-empty")
        return file

    def _chat(self, params: Params) -> Chat:
        chat = self._world.chats.get(params.number("chat_id"))
        if not chat:
            raise bad_request("chat not found")
        if chat.upgraded_to:
            raise bad_request(
                "group chat was upgraded to a supergroup chat",
                migrate_to_chat_id=chat.upgraded_to.id,
            )
        match chat.type, chat.bot_status:
            case "private", "left":
                raise forbidden("bot can't initiate conversation with a user")
            case "private", "kicked":
                raise forbidden("bot was blocked by the user")
            case kind, "left":
                raise forbidden(f"bot is not a member of the {kind} chat")
            case kind, "kicked":
                raise forbidden(f"bot was kicked from the {kind} chat")
        return chat

    def _message(self, params: Params, verb: str) -> Message:
        message = self._chat(params).live.get(params.number("message_id"))
        if not message:
            raise bad_request(f"message to {verb} not found")
        return message

    def _pinnable(self, params: Params, verb: str) -> Message:
        message = self._message(params, verb)
        if not _bot_manages(message.chat):
            raise bad_request("not enough rights to manage pinned messages in the chat")
        return message

    def _send(
        self, params: Params, text: str, entities: list[Json], document: Document | None = None
    ) -> Json:
        world, chat = self._world, self._chat(params)
        markup = params.markup(private=chat.kind == "private")
        replied = _replied(chat, params)
        topic = _topic(chat, params, replied)
        if world.flood:
            self._budget.spend(chat, world.clock.now())
        message = world.new_message(chat, world.bot, topic)
        message.markup, message.reply_to = markup, replied
        world.write(message, text, entities)
        message.has_preview = not document and params.previews(text, entities)
        message.notified = message.mentions[:MAX_NOTIFIED]
        if document:
            world.attach(message, document)
        chat.live[message.id] = message
        chat.bot_posted_last = True
        world.changes.append(message)
        return message.payload()

    def _edit(self, message: Message, params: Params, text: str, entities: list[Json]) -> Json:
        world = self._world
        markup = params.markup(private=message.chat.kind == "private")
        if message.sender != world.bot or (
            message.markup and "inline_keyboard" not in message.markup
        ):
            raise bad_request("message can't be edited")
        if markup and "inline_keyboard" not in markup:
            raise bad_request("inline keyboard expected")
        if (text, entities, markup) == (message.text, message.entities, message.markup):
            raise bad_request(_NOT_MODIFIED)
        if world.flood and world.edits_share_budget:
            self._budget.spend(message.chat, world.clock.now())
        message.markup = markup
        if "text" in params:
            message.has_preview = params.previews(text, entities)
        world.write(message, text, entities)
        world.mark_edited(message)
        world.changes.append(message)
        return message.payload()


def by_name(methods: Methods) -> dict[str, Method]:
    """Keyed in lower case, since the server ignores the case of a method's name."""
    names = (name for name in vars(Methods) if not name.startswith("_"))
    return {name.replace("_", ""): getattr(methods, name) for name in names}


def _bot_manages(chat: Chat) -> bool:
    return chat.kind == "private" or chat.bot_status == "administrator"


def _replied(chat: Chat, params: Params) -> Message | None:
    reply = Params(params.nested("reply_parameters") or {})
    message_id = reply.number("message_id") or params.number("reply_to_message_id")
    optional = any(source.flag("allow_sending_without_reply") for source in (reply, params))
    if message_id and message_id not in chat.live and not optional:
        raise bad_request("message to be replied not found")
    return chat.live.get(message_id)


def _topic(chat: Chat, params: Params, replied: Message | None) -> int | None:
    topic = params.number("message_thread_id") or (replied.topic if replied else None)
    if chat.kind != "forum" or not topic:
        return None
    if topic not in chat.topics:
        raise bad_request("message thread not found")
    if chat.topics[topic].closed and not _bot_manages(chat):
        raise bad_request("TOPIC_CLOSED")
    return topic
