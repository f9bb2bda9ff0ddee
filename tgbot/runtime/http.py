"""The bot's own port: `/healthz`, `/metrics` and the webhook."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from tgbot.runtime.metrics import Metrics
from tgbot.runtime.run import Run
from tgbot.settings import Settings, SetupError
from tgbot.transport.webhook import Webhook

_LARGEST_BODY = 1024**2


@asynccontextmanager
async def serving(
    settings: Settings, metrics: Metrics, current_run: Callable[[], Run | None]
) -> AsyncIterator[None]:
    address = settings.listens_on
    if address is None:
        yield
        return

    async def health(_: web.Request) -> web.Response:
        run = current_run()
        problems = run.problems() if run else ["waiting for Telegram or the database"]
        return web.Response(text="\n".join(problems) or "ok", status=503 if problems else 200)

    async def report(_: web.Request) -> web.Response:
        body = generate_latest(metrics.registry)
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})

    async def receive(request: web.Request) -> web.Response:
        run = current_run()
        if run is None or not isinstance(run.intake, Webhook):
            raise web.HTTPServiceUnavailable
        return await run.intake.receive(request)

    app = web.Application(client_max_size=_LARGEST_BODY)
    app.add_routes([web.get("/healthz", health), web.get("/metrics", report)])
    if settings.webhook_url:
        app.router.add_post(urlsplit(settings.webhook_url).path or "/", receive)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, *address).start()
        except OSError as error:
            where = f"{address[0]}:{address[1]}"
            raise SetupError(f"Не удаётся занять {where} (SOTKA_HTTP): {error.strerror}") from None
        yield
    finally:
        await runner.cleanup()
