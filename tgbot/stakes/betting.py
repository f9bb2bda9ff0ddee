"""`/stake`, `/roll` and `/check`: from typed words to a slip."""

from dataclasses import replace

from domain.game.requests import AlreadyAnswered, NotRequested
from domain.stakes.betting import MalusIsTheGms
from domain.stakes.state import Campaign, Stake
from tgbot.game.call import Call
from tgbot.game.cards import Result
from tgbot.game.commands.dice import free_dice
from tgbot.game.own_rolls import offering_own_rolls
from tgbot.game.request_cards import answering
from tgbot.game.telling import explain_with
from tgbot.game.typed_dice import after_d100
from tgbot.game.verbs import button_verb, verb
from tgbot.game.whom import addressees, own_actor
from tgbot.parsing.slots import Slot, fill, fill_one
from tgbot.parsing.spelling import Tier
from tgbot.parsing.words import Words
from tgbot.stakes.slips import TOGGLES_FIRST, Slip, next_step, pad_line
from tgbot.stakes.terms import MOST_TERMS, Terms
from tgbot.stakes.vocabulary import STAKES

_PAD_LINES = {pad_line(stake): stake for stake in Stake}


@verb(
    "stake ставка",
    summary="Сделать ставку",
    help="Малая выигрывает на 40+, большая — на 60+, олл-ин — на 80+. После ставки можно назвать "
    "перк и написать, что делает персонаж. При провале под карточкой появятся перебросы. "
    "Пороги мастер меняет в /settings.",
    examples=("/stake большая срезаю кошель", "/stake малая +Меткий стреляю", "/ставка олл-ин"),
    everyday=True,
    secret=True,
    rolls=True,
)
def stake(call: Call[Campaign]) -> Result:
    return _stake(call)


def _stake(call: Call[Campaign]) -> Result:
    on_pad = _PAD_LINES.get(call.line) if call.pressed else None
    if on_pad:
        call = replace(call, args=STAKES.title(on_pad))
    words = call.words()
    terms, who = Terms(call, words), Slot(call.cast(guesses=call.is_gm and not call.own))
    fill(words, terms.keyword)
    fill_one(words, terms.word, who)
    if call.is_gm and not call.own and not call.replied_character:
        fill(words, terms.word, terms.keyword, who)
    character = own_actor(call, who.value)
    slip = terms.slip((character,))
    if on_pad:
        slip = replace(slip, perks_chosen=True)  # The pad has its own button for perks.
    return next_step(call, slip)


@verb(
    "roll бросок r",
    summary="Ставка или свободные кубики",
    help="То же, что /stake. Если написать кубики, бот просто бросит их, без ставки и исхода.",
    examples=("/roll большая срезаю кошель", "/roll 2d6+1", "/roll к100"),
    secret=True,
)
@offering_own_rolls
def roll(call: Call[Campaign]) -> Result:
    if (words := after_d100(call)) is not None:  # «d100+10 большая» is more than a die.
        fill(words, Slot(Words.take_modifier, most=MOST_TERMS))
        if (named := words.peek(STAKES)) and named.tier <= Tier.PART:
            return _stake(call)
    return free_dice(call, call.args) or _stake(call)


@verb(
    "check проверка",
    summary="Назначить ставку",
    help="Ставку мастера игрок не меняет: ему остаётся нажать «Бросить» или «С перком…». "
    "Чтобы сработал малус, назовите его. В конце можно дописать дедлайн.",
    examples=(
        "/check Берта олл-ин держит мост",
        "/check все малая",
        "/check Рик большая -10",
        "/check все малая до пятницы 21:00",
    ),
    gm=True,
    everyday=True,
)
def check(call: Call[Campaign]) -> Result:
    words = call.words()
    terms = Terms(call, words)
    if not words.peek(call.cast(guesses=False)):
        fill(words, terms.word, terms.keyword)
    characters, everyone = addressees(call, words, "Кому назначить ставку?")
    return next_step(call, replace(terms.slip(characters, for_others=True), everyone=everyone))


@button_verb("answer")
def answer(call: Call[Campaign]) -> Result:
    request, character = answering(call, call.words())
    own_actor(call, character)
    if character not in request.awaited:
        raise (AlreadyAnswered if character in request.answers else NotRequested)(character)
    asked = request.roll
    slip = Slip((character,), Stake(asked.trait), reason=asked.reason, request=request.id)
    return next_step(call, replace(slip, perks_chosen=not call.args.endswith(TOGGLES_FIRST)))


explain_with({MalusIsTheGms: "Малус вводит в игру мастер. Сделайте ставку без него."})
