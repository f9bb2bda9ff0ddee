"""Which of a chat's waiting letters goes next, and which go as one."""

from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from tests.support.story import START
from tgbot import markup
from tgbot.game.cards import LABEL_WIDTH
from tgbot.transport import bundles, parcels
from tgbot.transport.chat_queue import ChatQueue, Queued
from tgbot.transport.letters import Key, Post, load_letter
from tgbot.transport.pacing import GROUP, Budget

BUTTONS = ((Key("Удар", "data"),),)

kinds = st.fixed_dictionaries(
    {"card": st.sampled_from(["", "", "fight", "board"]), "topic": st.sampled_from([0, 42])},
    optional={"alarm": st.just(True), "anew": st.just(True), "replaces": st.just(7)},
) | st.just({"card": "board", "refresh": True})


def filled(posts):
    queue = ChatQueue()
    for id, post in enumerate(posts):
        queue.put(Queued(post, [id], START))
    return queue


def emptied(queue):
    """With one call in hand each time, so that all that can merge does."""

    def wait(spare):
        return max(spare - 1, 0) * GROUP.gap

    while queue.items:
        items = queue.take(queue.next(START, wait)[0], START, wait)
        yield parcels.merged(items) if len(items) > 1 else parcels.alone(items[0])


def card(name, number, *labels, **more):
    keys = tuple((Key(label, f"{label} {number}"),) for label in labels)
    text = f"{markup.bold(name)} · №{number}"
    return Post(-1, text, keys=keys, card=f"card.{number}", anew=True, **more)


def rows_of(*posts):
    return [[key.label for key in row] for row in bundles.keys_of(bundles.parts_of(posts))]


@given(st.lists(kinds, max_size=12))
def test_every_row_is_delivered_once_and_a_cards_last_version_goes_last(kinds):
    posts = [
        Post(-1, f"<{n}>", keys=BUTTONS if kind["card"] else (), **kind)
        for n, kind in enumerate(kinds)
    ]
    sent = list(emptied(filled(posts)))
    items = [item for parcel in sent for item in parcel.items]
    assert sorted(id for item in items for id in item.ids) == list(range(len(posts)))
    newest = {post.card: post.text for post in posts if post.card}
    assert {item.card: item.post.text for item in items if item.card} == newest
    assert all(any(post.text in p.letter.text for p in sent) for post in posts if not post.card)
    assert all(item.post.topic == p.letter.topic for p in sent for item in p.items)


def test_new_cards_merge_and_keep_their_keys():
    posts = [Post(-1, text, card=text, anew=True) for text in ("one", "two")]
    (parcel,) = emptied(filled(posts))
    assert parcel.letter.text == "one\n\ntwo"
    assert [part.name for part in parcel.parts] == ["one", "two"]


def test_cards_of_two_games_and_reading_keep_apart():
    posts = [Post(-1, "лист", pace="reading"), Post(-1, "a", game="a"), Post(-1, "b", game="b")]
    assert [parcel.letter.text for parcel in emptied(filled(posts))] == ["a", "b", "лист"]


def test_waiting_edits_of_a_card_collapse_to_the_last():
    (parcel,) = emptied(filled(Post(-1, str(n), card="fight") for n in range(5)))
    assert parcel.letter.text == "4"


def test_merged_messages_fit_and_the_backlog_counts_them():
    queue = filled(Post(-1, f"{markup.bold('Лом')} {markup.bold(str(n))}") for n in range(300))
    estimate = queue.messages_waiting()
    sent = list(emptied(queue))
    assert all(markup.fits(parcel.letter.text) for parcel in sent)
    assert estimate == len(sent) == 8


def test_topics_take_turns_however_much_one_has_waiting():
    posts = [Post(-1, "", topic, pin=True) for topic in (1, 1, 1, 2, 2, 3)]
    assert [parcel.letter.topic for parcel in emptied(filled(posts))] == [1, 2, 3, 1, 2, 1]


def test_a_merged_keyboard_says_whose_each_button_is():
    check = Post(-1, "📣 Проверка · №3", keys=((Key("Бросить", "3"),),))
    rows = rows_of(card("Рик", 1, "Принять", "Закрыть"), card("Берта", 2, "Класс · 41%"), check)
    assert rows == [["Рик: Принять", "Рик: Закрыть"], ["Берта: Класс · 41%"], ["№3: Бросить"]]
    assert rows_of(card("Рик", 1, "Вето"), card("Рик", 2, "Вето")) == [
        ["Рик №1: Вето"],
        ["Рик №2: Вето"],
    ]
    assert rows_of(card("Бой", 1, "Удар: Лом", pace="live"), card("Рик", 2)) == [["Удар: Лом"]]


@given(st.lists(st.tuples(st.integers(1, 64), st.integers(1, 24)), min_size=2, max_size=20))
def test_merged_keyboards_fit_a_phone_and_keep_their_odds(lengths):
    posts = [
        card("Я" * name, 10_000 + n, "ю" * words + " · 65%", "Принять")
        for n, (name, words) in enumerate(lengths)
    ]
    sent = [parcel.letter.keys for parcel in emptied(filled(posts))]
    assert all(len(rows) <= bundles.MOST_ROWS for rows in sent)
    rows = [row for rows in sent for row in rows]
    assert all(len(key.label) <= LABEL_WIDTH[len(row)] for row in rows for key in row)
    assert sum(key.label.endswith(" · 65%") for row in rows for key in row) == len(posts)


def test_a_card_that_outgrows_its_merged_message_is_posted_by_itself():
    parts = bundles.parts_of([Post(-1, "я" * 3000), card("Рик", 1)])
    item = Queued(Post(-1, "ю" * 2000, card="card.1"), [1], START)
    item.address = 7
    assert parcels.edit_of(7, parts, [item]).items == []
    (pointer,) = parcels.sequels(parcels.alone(item), 8)
    assert bundles.edited(parts, pointer) == (parts[0], bundles.Part(pointer.text))


@given(st.lists(st.tuples(st.floats(0, 30), st.integers(-1, 4)), max_size=80))
def test_no_order_of_calls_breaks_the_limit_or_leaves_play_without_its_next(calls):
    budget, now, made = Budget(GROUP), 0, []
    for pause, spare in calls:
        now += pause
        now += budget.wait(now, spare)
        budget.made.appendleft(now)
        made.append(now)
        assert spare < 0 or budget.wait(now) <= GROUP.gap + 0.01
    assert all(later - earlier > 60 for earlier, later in zip(made, made[20:], strict=False))


def test_a_row_of_an_earlier_release_waits_as_play_does():
    post = load_letter('{"chat":-1,"text":"Лом","keys":[[["Удар","t|",null,null]]],"kind":"post"}')
    queue = filled([post, post])
    assert queue.next(START + timedelta(seconds=1), lambda spare: 0) == (queue.items[0], 0)
    assert len(list(emptied(queue))) == 1
