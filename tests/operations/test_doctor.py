from urllib.parse import urlsplit

import pytest

from tests.operations.play import playing, settings_for, table_names
from tests.operations.proxy import PASSWORD, proxy_to
from tests.support.databases import copy_schema
from tests.support.postgres import free_port
from tests.support.waiting import until
from tests.support.warm import AS_MODULE
from tgbot.cli.doctor import Verdict, examine
from tgbot.sandbox.emulator.faults import Fault

ON_A_FULL_DISK = f"""
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (2**16, 2**16))
{AS_MODULE}
"""


@pytest.fixture
def complaints(telegram, tmp_path):
    async def complaints(**settings):
        findings = examine(settings_for(telegram, tmp_path, **{"pacing": True} | settings))
        return [text async for verdict, text in findings if verdict is not Verdict.FINE]

    return complaints


async def test_a_sound_setup_draws_no_complaint(complaints, empty_url):
    assert await complaints(database_url=empty_url, http=("127.0.0.1", free_port())) == []


async def test_a_running_bot_is_found_healthy_and_left_alone(complaints, telegram, tmp_path):
    address = ("127.0.0.1", free_port())
    hook = {"http": address, "webhook_url": f"http://127.0.0.1:{address[1]}/hook"}
    async with playing(telegram, tmp_path, **hook):
        await until(lambda: telegram.webhook.url)
        assert await complaints(**hook) == []
        assert "запуск его снимет" in (await complaints())[0]
        assert telegram.webhook.url == hook["webhook_url"]


@pytest.mark.parametrize(
    ("setting", "value", "advice"),
    [
        ("bot_token", None, "Не задан BOT_TOKEN"),
        ("bot_token", "42:wrong", "не принял токен"),
        ("telegram_api_url", "http://127.0.0.1:{closed}", "Нет связи"),
        ("telegram_proxy", "socks5://127.0.0.1:{closed}", "Прокси не отвечает"),
        ("database_url", "postgres://127.0.0.1:{closed}/sotka", "Postgres не отвечает"),
        ("http", "127.0.0.1:{taken}", "смените SOTKA_HTTP"),
        ("pacing", "off", "только для замеров"),
    ],
)
async def test_a_wrong_setting_gets_its_advice(complaints, telegram, setting, value, advice):
    value = value and value.format(closed=free_port(), taken=urlsplit(telegram.url).port)
    (complaint,) = await complaints(**{setting: value})
    assert advice in complaint


@pytest.mark.parametrize("scheme", ["http", "socks5"])
async def test_a_proxy_that_refuses_the_password_is_named(complaints, telegram, scheme):
    async with proxy_to(urlsplit(telegram.url).port, scheme) as proxy:
        (complaint,) = await complaints(telegram_proxy=proxy.replace(PASSWORD, "hunter2"))
    assert "Прокси отказал" in complaint
    assert "hunter2" not in complaint


async def test_a_gateway_that_answers_for_telegram_is_named(complaints, telegram):
    telegram.fail(Fault.BAD_GATEWAY, "getMe")
    assert "отвечает не Bot API" in (await complaints())[0]


async def test_a_webhook_that_telegram_cannot_reach_is_named(complaints, telegram, group):
    address = ("127.0.0.1", free_port())
    url = f"http://127.0.0.1:{address[1]}/hook"
    await telegram.webhook.set(url, "", 1, drop_pending=False)
    group.roll()
    await until(lambda: "last_error_message" in telegram.webhook.info())
    assert "не может достучаться" in (await complaints(webhook_url=url, http=address))[0]


@pytest.mark.parametrize("is_new", [False, True])
async def test_a_disk_that_takes_no_more_is_named(host, sqlite_url, is_new):
    if not is_new:
        copy_schema(sqlite_url)
    full = await host.run("doctor", script=ON_A_FULL_DISK, DATABASE_URL=sqlite_url)
    assert (full.code, "Освободите место на диске" in full.out) == (1, True)
    assert "✓ База" not in full.out


async def test_the_trial_write_leaves_nothing(complaints, empty_url):
    await complaints(database_url=empty_url)
    assert await table_names(empty_url) == []


async def test_the_command_reports_everything_and_fails_only_on_a_fault(host, telegram):
    telegram.privacy = True
    cautioned = await host.run("doctor")
    assert (cautioned.code, "/setprivacy" in cautioned.out) == (0, True)
    broken = await host.run("doctor", DATABASE_URL="sqlite://")
    assert (broken.code, "✗" in broken.out, "@SotkaBot" in broken.out) == (1, True, True)
