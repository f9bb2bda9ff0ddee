"""Which of a chat's waiting letters goes next, and which go as one."""

from hypothesis import given
from hypothesis import strategies as st

from tests.support.story import START
from tgbot import markup
from tgbot.transport.letters import Key, Post
from tgbot.transport.mailbag import Mailbag, Parcel

BUTTONS = ((Key("Удар", "data"),),)

kinds = st.fixed_dictionaries(
    {"card": st.sampled_from(["", "", "fight", "board"]), "topic": st.sampled_from([0, 42])},
    optional={"alarm": st.just(True), "anew": st.just(True), "replaces": st.just(7)},
) | st.just({"card": "board", "refresh": True})


def filled(posts):
    bag = Mailbag()
    for id, post in enumerate(posts):
        bag.put(Parcel(post, [id], START))
    return bag


def emptied(bag):
    while bag.parcels:
        parcel = bag.next()
        bag.merge_into(parcel)
        bag.parcels.remove(parcel)
        if isinstance(parcel.letter, Post):
            yield parcel


@given(st.lists(kinds, max_size=12))
def test_every_row_is_delivered_once_and_a_cards_last_version_goes_last(kinds):
    posts = [
        Post(-1, f"<{n}>", keys=BUTTONS if kind["card"] else (), **kind)
        for n, kind in enumerate(kinds)
    ]
    sent = list(emptied(filled(posts)))
    assert sorted(id for parcel in sent for id in parcel.ids) == list(range(len(posts)))
    newest = {post.card: post.text for post in posts if post.card}
    assert {p.letter.card: p.letter.text for p in sent if p.letter.card} == newest
    assert all(any(post.text in p.letter.text for p in sent) for post in posts if not post.card)


def test_new_cards_with_no_buttons_merge_and_give_up_their_keys():
    posts = [Post(-1, text, card=text, anew=True) for text in ("one", "two")]
    (parcel,) = emptied(filled(posts))
    assert (parcel.letter.text, parcel.letter.card) == ("one\n\ntwo", "")


def test_waiting_edits_of_a_card_collapse_to_the_last():
    (parcel,) = emptied(filled(Post(-1, str(n), card="fight") for n in range(5)))
    assert parcel.letter.text == "4"


def test_merged_messages_fit_and_the_backlog_counts_them():
    bag = filled(Post(-1, f"{markup.bold('Лом')} {markup.bold(str(n))}") for n in range(300))
    estimate = bag.messages_waiting()
    sent = list(emptied(bag))
    assert all(markup.fits(parcel.letter.text) for parcel in sent)
    assert estimate == len(sent) == 7
