"""Which of a chat's waiting letters goes next, and which go as one."""

from hypothesis import given
from hypothesis import strategies as st

from tests.support.story import START
from tgbot import markup
from tgbot.transport.chat_queue import ChatQueue, Queued
from tgbot.transport.letters import Key, Post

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
    while queue.items:
        item = queue.next()
        queue.merge_into(item)
        queue.items.remove(item)
        if isinstance(item.letter, Post):
            yield item


@given(st.lists(kinds, max_size=12))
def test_every_row_is_delivered_once_and_a_cards_last_version_goes_last(kinds):
    posts = [
        Post(-1, f"<{n}>", keys=BUTTONS if kind["card"] else (), **kind)
        for n, kind in enumerate(kinds)
    ]
    sent = list(emptied(filled(posts)))
    assert sorted(id for item in sent for id in item.ids) == list(range(len(posts)))
    newest = {post.card: post.text for post in posts if post.card}
    assert {p.letter.card: p.letter.text for p in sent if p.letter.card} == newest
    assert all(any(post.text in p.letter.text for p in sent) for post in posts if not post.card)


def test_new_cards_with_no_buttons_merge_and_give_up_their_keys():
    posts = [Post(-1, text, card=text, anew=True) for text in ("one", "two")]
    (item,) = emptied(filled(posts))
    assert (item.letter.text, item.letter.card) == ("one\n\ntwo", "")


def test_waiting_edits_of_a_card_collapse_to_the_last():
    (item,) = emptied(filled(Post(-1, str(n), card="fight") for n in range(5)))
    assert item.letter.text == "4"


def test_merged_messages_fit_and_the_backlog_counts_them():
    queue = filled(Post(-1, f"{markup.bold('Лом')} {markup.bold(str(n))}") for n in range(300))
    estimate = queue.messages_waiting()
    sent = list(emptied(queue))
    assert all(markup.fits(item.letter.text) for item in sent)
    assert estimate == len(sent) == 7
