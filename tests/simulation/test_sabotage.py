"""Each invariant can fail: break what it guards, and some seed finds it out."""

from dataclasses import replace

import pytest
from aiogram.exceptions import AiogramError

from domain.game.deadlines import DeadlineNeared, DeadlinePassed
from domain.game.events import GM
from domain.game.quiet_hours import QuietHours
from domain.game.turn import Turn
from eventstore import inbox
from eventstore.games import ChatRecord
from tests.simulation.players import HIDDEN_BONUS
from tests.simulation.run import simulate
from tgbot import markup
from tgbot.engine.game_cache import GameCache
from tgbot.engine.viewing import Views
from tgbot.transport import delivery
from tgbot.transport.polling import Poller


def lose_the_inbox_at_a_restart(patch):
    async def nothing_waits(_):
        return []

    patch(inbox, "waiting_inputs", nothing_waits)


def give_up_on_a_send_at_its_first_failure(patch):
    patch(delivery, "_PERMANENT", AiogramError)


def let_the_cache_drift(patch):
    keep = GameCache.keep

    def keep_retitled(tables, table, generation):
        game = table.head.game
        game = replace(game, ledger=replace(game.ledger, title="не из журнала"))
        keep(tables, replace(table, head=table.head._replace(game=game)), generation)

    patch(GameCache, "keep", keep_retitled)


def sound_each_alarm_twice(patch):
    emit = Turn.emit

    def emit_twice(turn, *events):
        alarms = [event for event in events if isinstance(event, DeadlineNeared | DeadlinePassed)]
        emit(turn, *events, *alarms)

    patch(Turn, "emit", emit_twice)


def ring_at_any_hour(patch):
    patch(QuietHours, "around", lambda *_: None)


def judge_deadlines_without_reading_the_queue(patch):
    async def always(_):
        return True

    patch(Poller, "catch_up", always)


def show_the_group_what_the_gm_sees(patch):
    report = Views.report
    patch(Views, "report", lambda self, viewer: report(self, GM))


def hide_a_secret_behind_a_link(patch):
    html, link = markup.telegram_html, f'<a href="https://example.org/+{HIDDEN_BONUS}">.</a>'
    patch(markup, "telegram_html", lambda text: html(text) + link)


def give_every_topic_the_latest_game(patch):
    def latest(chat, _):
        return next(filter(None, chat.topics.values()), chat.game_id)

    patch(ChatRecord, "game_in", latest)


# Only to save time: any seed will do that gives the fault its chance, and these are rare.
LIKELY_SEEDS = {
    give_up_on_a_send_at_its_first_failure: 5,
    judge_deadlines_without_reading_the_queue: 27,
}


@pytest.mark.parametrize(
    ("sabotage", "invariant", "moves"),
    [
        (lose_the_inbox_at_a_restart, "every_input_took_effect_once", 20),
        (give_up_on_a_send_at_its_first_failure, "every_public_action_was_shown", 20),
        (let_the_cache_drift, "replay_equals_live_state", 1),
        (sound_each_alarm_twice, "each_deadline_fired_at_most_once", 1),
        (ring_at_any_hour, "each_reminder_came_once_and_by_day", 1),
        (judge_deadlines_without_reading_the_queue, "no_outage_killed_anyone", 1),
        (show_the_group_what_the_gm_sees, "no_secret_leaked", 1),
        (hide_a_secret_behind_a_link, "no_secret_leaked", 1),
        (give_every_topic_the_latest_game, "nothing_crossed_between_games", 1),
    ],
)
async def test_a_broken_guarantee_is_caught(sabotage, invariant, moves, tmp_path, monkeypatch):
    sabotage(monkeypatch.setattr)
    first = LIKELY_SEEDS.get(sabotage, 0)
    for seed in range(first, first + 60):
        outcome = await simulate(seed, f"sqlite:///{tmp_path}/{seed}.db", tmp_path, moves)
        if any(breach.startswith(invariant) for breach in outcome.breaches):
            return
    pytest.fail(f"no seed breaks {invariant}")
