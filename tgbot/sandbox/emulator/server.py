"""The emulator's HTTP side: routes a call to its method, and injects the faults."""

import asyncio
import json
from typing import Any

from aiohttp import web

from tgbot.sandbox.emulator.errors import ApiError, Json, too_many_requests
from tgbot.sandbox.emulator.faults import DELAY_SECONDS, RETRY_AFTER_SECONDS, Fault
from tgbot.sandbox.emulator.methods import Methods, by_name
from tgbot.sandbox.emulator.model import Document
from tgbot.sandbox.emulator.params import Params
from tgbot.sandbox.emulator.world import World

MAX_UPLOAD_BYTES = 50 * 2**20
_GATEWAY_PAGE = "<html><body><h1>502 Bad Gateway</h1></body></html>"


async def listen(app: web.Application, port: int = 0) -> tuple[web.AppRunner, int]:
    """Serves on loopback, and tells the port. A request still open at the end is dropped."""
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.01)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", port).start()
    except OSError:
        await runner.cleanup()
        raise
    return runner, runner.addresses[0][1]


class BotApi:
    def __init__(self, world: World) -> None:
        self._world = world
        self._methods = by_name(Methods(world))

    def app(self) -> web.Application:
        app = web.Application(client_max_size=MAX_UPLOAD_BYTES)
        app.router.add_route("*", "/bot{token}/{method}", self._serve)
        app.router.add_get("/file/bot{token}/documents/{file_id}", self._download)
        return app

    async def _serve(self, request: web.Request) -> web.Response:
        world, name = self._world, request.match_info["method"]
        queued = world.faults.get(name.lower())
        fault = Fault.LOST_REQUEST if world.outage else queued.popleft() if queued else None
        if fault is Fault.LOST_REQUEST:
            return _hang_up(request)
        if fault is Fault.BAD_GATEWAY:
            world.errors.append((name, 502, "Bad Gateway"))
            return web.Response(status=502, text=_GATEWAY_PAGE, content_type="text/html")
        try:
            response = _json({"ok": True, "result": await self._call(request, name, fault)})
        except ApiError as error:
            world.errors.append((name, error.code, error.description))
            response = _refusal(error)
        if world.on_call:
            world.on_call()
        # An outage also takes the answer of a poll that was already waiting.
        return _hang_up(request) if fault is Fault.LOST_RESPONSE or world.outage else response

    async def _call(self, request: web.Request, name: str, fault: Fault | None) -> object:
        params = await _read(request)
        if request.match_info["token"] != self._world.token:
            raise ApiError(401, "Unauthorized")
        method = self._methods.get(name.lower())
        if not method:
            raise ApiError(404, "Not Found: method not found")
        if fault is Fault.FLOOD:
            raise too_many_requests(RETRY_AFTER_SECONDS)
        if fault is Fault.SERVER_ERROR:
            raise ApiError(500, "Internal Server Error: restart")
        if fault is Fault.DELAY:
            await self._world.clock.sleep(DELAY_SECONDS)
        return await method(params)

    async def _download(self, request: web.Request) -> web.Response:
        if self._world.outage:
            return _hang_up(request)
        document = self._world.files.get(request.match_info["file_id"])
        is_served = (
            request.match_info["token"] == self._world.token and not self._world.local_folder
        )
        if not document or not is_served:
            return _refusal(ApiError(404, "Not Found"))
        return web.Response(body=document.content)


async def _read(request: web.Request) -> Params:
    params = Params(request.query)
    try:
        if request.content_type == "application/json":
            params.update(await request.json())
            return params
        form = await request.post()
    except web.HTTPRequestEntityTooLarge:
        raise ApiError(413, "Request Entity Too Large") from None
    except (TypeError, ValueError):
        raise ApiError(400, "Bad Request: can't parse the request's body") from None
    value: Any
    for name, value in form.items():
        if isinstance(value, web.FileField):
            with value.file:
                value = Document(value.filename, await asyncio.to_thread(value.file.read))
        params[name] = value
    return params


def _json(body: Json, status: int = 200) -> web.Response:
    return web.Response(
        body=json.dumps(body).encode(), status=status, content_type="application/json"
    )


def _refusal(error: ApiError) -> web.Response:
    response = _json(error.payload(), error.code)
    if "retry_after" in error.parameters:
        response.headers["Retry-After"] = str(error.parameters["retry_after"])
    return response


def _hang_up(request: web.Request) -> web.Response:
    if request.transport:
        request.transport.abort()
    return web.Response()
