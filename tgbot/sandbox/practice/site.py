"""The practice page and the calls that it makes. Nothing else is let in."""

import asyncio
import html
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import Base64Bytes, BaseModel, Field, ValidationError

from tgbot.sandbox.emulator.entities import utf16_length
from tgbot.sandbox.emulator.model import Chat, Message, User
from tgbot.sandbox.emulator.params import MAX_CAPTION, MAX_TEXT
from tgbot.sandbox.emulator.photos import photo_fault
from tgbot.sandbox.practice.room import PRIVATE, Room, Seat, topic_named
from tgbot.sandbox.practice.scenes import SCENES
from tgbot.sandbox.practice.screen import screen

PAGE = Path(__file__).with_name("page")
# Room for a file a little past the bot's own limit, in base64, so that its refusal can be seen.
MAX_BODY_BYTES = 36 * 2**20
WATCH_SECONDS = 25
_HOSTS = ("127.0.0.1", "localhost")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; "
    "base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class Watch(Seat):
    version: int = -1


class Upload(BaseModel):
    name: Annotated[str, Field(min_length=1, max_length=255)]
    content: Base64Bytes


class Say(Seat):
    text: str
    reply_to: int | None = None
    file: Upload | None = None


class Download(Seat):
    message: int


class Tap(Download):
    data: Annotated[str, Field(min_length=1, max_length=64)]


class Restart(BaseModel):
    chat: str


class Skip(BaseModel):
    minutes: Literal[1, 5, 10, 30, 60, 480, 1440, 4320, 10080]


Body = TypeVar("Body", bound=BaseModel)


class Site:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._token = secrets.token_urlsafe()

    def app(self) -> web.Application:
        app = web.Application(middlewares=[self._guard], client_max_size=MAX_BODY_BYTES)
        app.router.add_get("/", self._index)
        app.router.add_get("/{name}", self._asset)
        calls = (
            self._watch,
            self._sit,
            self._restart,
            self._say,
            self._tap,
            self._download,
            self._skip,
        )
        for call in calls:
            app.router.add_post(f"/api/{call.__name__.lstrip('_')}", call)
        return app

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        # The Host check stops a foreign name that resolves to this machine from reading the token.
        origin = f"http://{request.host}"
        ours = request.host.partition(":")[0] in _HOSTS
        ours &= request.headers.get("Origin", origin) == origin
        if request.method == "POST":
            shown = request.headers.get("X-Token", "")
            ours &= shown.isascii() and secrets.compare_digest(shown, self._token)
        if not ours:
            raise web.HTTPForbidden(text="Стол слушает только свою страницу. Откройте её заново.")
        try:
            response = await handler(request)
        except TimeoutError:
            raise web.HTTPGatewayTimeout(text="Бот не ответил: загляните в терминал.") from None
        response.headers.update(_HEADERS)
        return response

    async def _index(self, request: web.Request) -> web.Response:
        page = (PAGE / "index.html").read_text(encoding="utf-8")
        seat = html.escape(self._room.seat.model_dump_json())
        page = page.replace("{token}", self._token).replace("{seat}", seat)
        return web.Response(text=page, content_type="text/html")

    async def _asset(self, request: web.Request) -> web.Response:
        # Typed here, since Windows may guess a script to be plain text, which browsers refuse.
        for path in PAGE.iterdir():
            if path.name == request.match_info["name"] and path.suffix in _TYPES:
                return web.Response(body=path.read_bytes(), content_type=_TYPES[path.suffix])
        raise web.HTTPNotFound

    async def _watch(self, request: web.Request) -> web.Response:
        body = await _read(request, Watch)
        person = self._person(body)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._room.changed_since(body.version), WATCH_SECONDS)
        # It reads the bot's database, where a page that is closed must not cut a query short.
        chat = self._room.chat(body.chat, person)
        zone = await asyncio.shield(self._room.time_zone(chat, topic_named(chat, body.topic)))
        # The chat may have been begun afresh meanwhile.
        topic = topic_named(self._room.chat(body.chat, person), body.topic)
        return web.json_response(screen(self._room, body.chat, person, zone, topic))

    async def _sit(self, request: web.Request) -> web.Response:
        seat = await _read(request, Seat)
        self._person(seat)
        if seat.chat not in (*SCENES, PRIVATE):
            raise web.HTTPNotFound(text="Такого чата нет.")
        self._room.seat = seat
        if seat.chat != PRIVATE:
            # A page that is closed meanwhile must not leave half a scene.
            await asyncio.shield(self._room.stage(seat.chat))
        return self._done()

    async def _restart(self, request: web.Request) -> web.Response:
        body = await _read(request, Restart)
        if body.chat not in SCENES:
            raise web.HTTPNotFound(text="Такой сцены нет.")
        await asyncio.shield(self._room.stage(body.chat, afresh=True))
        return self._done()

    async def _say(self, request: web.Request) -> web.Response:
        body = await _read(request, Say)
        chat, limit = self._chat(body), MAX_CAPTION if body.file else MAX_TEXT
        if utf16_length(body.text) > limit:
            raise web.HTTPBadRequest(text=f"Слишком длинно: предел в Telegram — {limit} знаков.")
        if not (body.file.content if body.file else body.text.strip()):
            raise web.HTTPBadRequest(text="Пустое сообщение или пустой файл отправить нельзя.")
        # As on a phone, a picture goes as a photo.
        photo = body.file.content if body.file and not photo_fault(body.file.content) else None
        self._room.telegram.say(
            chat,
            self._person(body),
            body.text,
            topic_named(chat, body.topic),
            reply_to=chat.live.get(body.reply_to or 0),
            document=(body.file.name, body.file.content) if body.file and not photo else None,
            photo=photo,
        )
        await self._room.settle()
        return self._done()

    async def _tap(self, request: web.Request) -> web.Response:
        body = await _read(request, Tap)
        press = await self._room.press(self._message(body), self._person(body), body.data)
        return self._done(text=press.text, alert=press.alert, url=press.url)

    async def _download(self, request: web.Request) -> web.Response:
        document = self._message(await _read(request, Download)).document
        if not document:
            raise web.HTTPNotFound(text="В этом сообщении нет файла.")
        return web.Response(body=document.content, content_type="application/octet-stream")

    async def _skip(self, request: web.Request) -> web.Response:
        await self._room.skip((await _read(request, Skip)).minutes)
        return self._done()

    def _done(self, **answer: object) -> web.Response:
        """With the version that the page has to reach before it shows the call's outcome."""
        self._room.touch()
        return web.json_response({"version": self._room.version, **answer})

    def _person(self, seat: Seat) -> User:
        if seat.person not in self._room.people:
            raise web.HTTPNotFound(text="Такого человека за столом нет.")
        return self._room.people[seat.person]

    def _chat(self, seat: Seat) -> Chat:
        if not (chat := self._room.chat(seat.chat, self._person(seat))):
            raise web.HTTPNotFound(text="Такого чата нет.")
        return chat

    def _message(self, body: Download) -> Message:
        if not (message := self._chat(body).live.get(body.message)):
            raise web.HTTPNotFound(text="Этого сообщения уже нет.")
        return message


async def _read(request: web.Request, shape: type[Body]) -> Body:
    try:
        return shape.model_validate_json(await request.read())
    except ValidationError:
        raise web.HTTPBadRequest(text="Не удалось прочитать запрос страницы.") from None
