"""What must be true after any evening. Each function yields the breaches that it finds."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from zoneinfo import ZoneInfo

from domain.game.alarms import DueExpired, DueReminded, first_alarm
from domain.game.deadlines import DeadlineNeared, DeadlinePassed
from domain.game.fold import HistoryCorrected
from domain.game.rolls import RollMade
from eventstore import bundles, games, inbox, outbox, people
from eventstore.rebuild import differences
from tests.simulation.players import HIDDEN_BONUS, HIDDEN_STAT, OFF_STAGE
from tgbot import markup
from tgbot.engine.throttle import OVERLOADED


@dataclass
class Aftermath:
    """One company's game, read back from the database."""

    evening: object
    company: object
    log: object
    walk: list  # Every entry of the log, with the game just after it.

    @property
    def rig(self):
        return self.evening.rig

    @property
    def journal(self):
        return self.rig.journal

    @property
    def actions(self):
        return [entry.action for entry, _ in self.walk]

    @property
    def seen_in_group(self):
        sights = (each for each in self.journal.sights if each.chat in self.company.chat_ids)
        return [each.text for each in sights if self.company.owns(each.home)]

    def commands(self):
        """The id of each update that held a command of this company's, and when it was sent."""
        people = {user.id for user in self.company.people}
        for update, sent in self.journal.updates:
            message = update.get("message", {})
            if message.get("text", "").startswith("/") and message["from"]["id"] in people:
                yield update["update_id"], sent

    def events_of(self, commit):
        return [row for row in commit.events if row["game_id"] == self.log.game_id]


async def every_input_took_effect_once(game):
    commits = game.journal.commits
    handled = Counter(id for commit in commits for id in commit.claimed)
    for id, _ in game.commands():
        if handled[id] != 1:
            yield f"update {id} was handled {handled[id]} times"
    for commit in commits:
        claims = commit.claimed or commit.claims_a_part
        if not claims and any(row["actor"] for row in game.events_of(commit)):
            yield f"{commit.events[0]['type']} was stored without claiming its input"
    refused = {id for c in commits for id in c.claimed if OVERLOADED in (p.text for p in c.posts)}
    rolls = Counter(e.roll.reason for action in game.actions for e in action.all(RollMade))
    for reason, id in game.company.marked_rolls.items():
        if rolls[reason] != (id not in refused):
            yield f"the roll «{reason}» was made {rolls[reason]} times"
    jobs = [post for commit in commits for post in commit.posts if ":job." in post.card]
    endings = Counter(post.card for post in jobs if post.final)
    for card in {post.card for post in jobs if endings[post.card] != 1}:
        yield f"the long job {card} was ended {endings[card]} times"
    if left := await inbox.waiting_inputs(game.log.db):
        yield f"{len(left)} inputs are still in the inbox"


async def every_public_action_was_shown(game):
    chats, seen = game.company.chat_ids, "\n".join(game.seen_in_group)
    forbidden = "\n".join(game.journal.forbidden)
    cards = {}
    for commit in game.journal.commits:
        posts = [
            post for post in commit.posts if post.chat in chats and game.company.owns(post.topic)
        ]
        if not posts and (rows := [row for row in game.events_of(commit) if row["number"] > 0]):
            yield f"№{rows[0]['number']}, {rows[0]['type']}, has no card"
        for post in posts:
            if post.card:
                cards.setdefault(post.card, []).append(post)
            elif _is_lost(post, seen, forbidden):
                yield f"never shown: {_plain(post)!r}"
    for key, versions in cards.items():
        if not any(markup.telegram_html(post.text) in forbidden for post in versions):
            async for breach in _card_is_current(game, key, versions, seen):
                yield breach
    stored = {action.number for action in game.actions}
    for number in re.findall(r" · №(\d+)$", seen, re.MULTILINE):
        if int(number) not in stored:
            yield f"№{number} was shown but is not stored"
    if left := await outbox.waiting_letters(game.log.db):
        yield f"{len(left)} letters are still in the outbox"


def _is_lost(post, seen, forbidden):
    """A refresh with no key points from a card's old message, which may have been deleted."""
    is_excused = post.refresh or markup.telegram_html(post.text) in forbidden
    return not is_excused and _plain(post) not in seen


async def _card_is_current(game, key, versions, seen):
    """Versions may collapse into a later one, and a mere refresh is never posted."""
    last = max((n for n, post in enumerate(versions) if not post.refresh), default=None)
    if last is not None and not any(_plain(post) in seen for post in versions[last:]):
        yield f"never shown: {_plain(versions[last])!r}"
    chat = game.company.chat
    message = chat.live.get(await outbox.card_message(game.log.db, chat.id, key))
    if not message:
        return
    text, latest = re.sub("^🧵.*\n", "", message.text), _plain(versions[-1])
    is_merged = await bundles.parts_of(game.log.db, chat.id, message.id)
    if f"\n\n{latest}\n\n" not in f"\n\n{text}\n\n" if is_merged else text != latest:
        yield f"the card {key} is stale: {message.text!r}, not {latest!r}"


async def replay_equals_live_state(game):
    replayed = game.walk[-1][1]
    live = game.rig.bot.current_run.cache._games.get(game.log.game_id)
    if live and live.head.game != replayed:
        yield "the game in memory differs from its log"
    if (await game.log.head()).game != replayed:
        yield "the game loaded from its snapshot differs from its log"
    for projection in await differences(game.log):
        yield f"the projection {projection} differs from the log"


async def each_deadline_fired_at_most_once(game):
    undone = {n for a in game.actions for e in a.all(HistoryCorrected) for n in e.undone}
    fired = Counter(
        (type(event).__name__, event.deadline.key, event.deadline.number, event.deadline.due)
        for action in game.actions
        for event in action.events
        if isinstance(event, DeadlinePassed | DeadlineNeared) and action.number not in undone
    )
    for (name, key, *_), times in fired.items():
        if times > 1:
            yield f"{name} of {key} came {times} times"
    alarm = first_alarm(game.log.system, game.walk[-1][1])
    if alarm and alarm < game.rig.clock.now():
        yield f"the alarm of {alarm} never sounded"


async def each_reminder_came_once_and_by_day(game):
    rung = Counter()
    for entry, after in game.walk:
        action, quiet = entry.action, after.world.quiet_hours
        local = action.at.astimezone(ZoneInfo(after.ledger.time_zone))
        of_day = timedelta(hours=local.hour, minutes=local.minute)
        for event in (*action.all(DueReminded), *action.all(DueExpired)):
            name = f"{type(event).__name__} of {event.due.wait.key}, set by №{event.due.number},"
            rung[name] += 1
            if (of_day - quiet.start) % timedelta(days=1) < quiet.length:
                yield f"{name} came at {local:%H:%M}, in quiet hours"
            if after.ledger.clock.paused or action.scene != event.due.scene:
                yield f"{name} came in a pause, or to another topic"
    for name, times in rung.items():
        if times > 1:
            yield f"{name} came {times} times"


async def no_outage_killed_anyone(game):
    commits = game.journal.commits
    handled_at = {id: place for place, commit in enumerate(commits) for id in commit.claimed}
    stored_at = {row["seq"]: n for n, c in enumerate(commits) for row in game.events_of(c)}
    for entry, after in game.walk:
        action, passed = entry.action, entry.action.first(DeadlinePassed)
        if action.by is not None or not passed or passed.deadline.only_rings:
            continue
        due = after.ledger.clock.when(passed.deadline.due)
        if action.at - due > timedelta(minutes=2):
            yield f"№{action.number} came {action.at - due} late without asking the GM"
        for id, sent in game.commands():
            if sent < due and handled_at.get(id, len(commits)) > stored_at[entry.seq]:
                yield f"№{action.number} came before update {id}, which was sent in time"
        if any(left < due and action.at < back for left, back in game.company.absences):
            yield f"№{action.number} came while the bot was kicked"


async def no_secret_leaked(game):
    company = game.company
    _, seeds = await games.load(game.log.db, game.log.game_id)
    knowers = {marker: {owner.id, company.gm.id} for marker, owner in company.secrets.items()}
    knowers |= {seed: set() for seed in seeds.values()}
    knowers[f"+{HIDDEN_BONUS}"] = {each.gm.id for each in game.evening.companies}
    knowers[OFF_STAGE] = knowers[str(HIDDEN_STAT)] = knowers[f"+{HIDDEN_BONUS}"]
    views = [(sight.chat, sight.text) for sight in game.journal.sights] + game.journal.sent
    views += [(user.id, press.text) for user, press in company.presses]
    for secret, allowed in knowers.items():
        for viewer, text in views:
            if secret in text and viewer not in allowed and not _is_by_chance(secret, text):
                yield f"{viewer} saw «{secret}» in {text!r}"


def _is_by_chance(secret, text):
    """Among thousands of dice commitments, one spells any number of six digits."""
    return secret == str(HIDDEN_STAT) and secret not in re.sub(r"[0-9a-f]{16,}", "", text)


async def nothing_crossed_between_games(game):
    company, id = game.company, game.log.game_id
    strangers = {each.user_id for each in (await people.people_of(game.log.db, id)).values()}
    if strangers := strangers - {user.id for user in (*company.people, *company.leavers)}:
        yield f"{strangers} joined from another game"
    for action in game.actions:
        if not company.owns(action.scene):
            yield f"№{action.number} happened in topic {action.scene}, which is another game's"
    for commit in game.journal.commits:
        for post in (each for each in commit.posts if each.chat in company.chat_ids):
            is_ours = post.card.startswith(id) or game.events_of(commit)
            if is_ours and not post.card.startswith("chat:") and not company.owns(post.topic):
                yield f"topic {post.topic}, which is another game's, got {_plain(post)!r}"
    for sight in (each for each in game.journal.sights if each.chat in company.chat_ids):
        if not company.owns(sight.home) and any(map(sight.text.count, company.marked_rolls)):
            yield f"another game's topic showed {sight.text!r}"


def _plain(post):
    return markup.plain(post.text).strip()


INVARIANTS = (
    every_input_took_effect_once,
    every_public_action_was_shown,
    replay_equals_live_state,
    each_deadline_fired_at_most_once,
    each_reminder_came_once_and_by_day,
    no_outage_killed_anyone,
    no_secret_leaked,
    nothing_crossed_between_games,
)


async def breaches(evening):
    found = []
    async with evening.rig.logs() as logs:
        by_id = {log.game_id: log for log in logs}
        for company in evening.companies:
            log = by_id[await company.game_id(logs[0].db)]
            game = Aftermath(evening, company, log, [step async for step in log.walk()])
            for invariant in INVARIANTS:
                found += [f"{invariant.__name__}: {breach}" async for breach in invariant(game)]
    return found
