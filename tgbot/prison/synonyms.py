"""Other words for the commands of «Тюрячка», and the two that depend on what is going on."""

from domain.prison.rolling import Purpose
from domain.prison.state import Prison
from tgbot.game.call import Call
from tgbot.game.cards import Ask, Button, Instead, Result, keyboard
from tgbot.game.request_cards import awaited_requests
from tgbot.game.verbs import verb
from tgbot.prison.picks import fights_here

SYNONYMS = {
    "roll Силище": "сила, силище",
    "roll Пронырливость": "прон, пронырливость, ловкость",
    "roll Крепкотелость": "креп, крепкотелость, выносливость",
    "roll Хитрожопость": "хитр, хитрожопость, хитрость",
    "roll Приблатнённость": "блат, приблатнённость",
    "roll Башковитость": "башка, башковитость",
    "strike": "ударить, бить, бью, атаковать, атакую, напасть",
    "wriggle": "выкручиваюсь, отмазаться, отмазка",
    "fight": "махач, драться, начать бой, начать драку",
    "fight стоп": "закончить бой, конец боя, стоп бой",
    "fight сбежать": "сбежать?, бежать?",
    "fight захват": "захват?, схватить?",
    "fight обезоружить": "обезоружить?",
    "versus": "кто кого, противостояние, состязание, встречный",
    "influence": "убедить, уговорить, запугать, надавить, влиять, убеждение",
    "wound": "ранение, раны, травма, дамаг, хп?, жс?, жизнь?",
    "heal": "хил, отхил, отхилить, хилить, подлечить, полечить, исцелить, залечить",
    "doctor": "лепила, санчасть?, лазарет?",
    "cold": "заморозить, морозить, охладить, замерз",
    "warm": "греть, обогреть, тепло, согрев",
    "shelter": "спрятать?",
    "authority": "репутация, репа, уважение",
    "offence": "предъявить, предъява, залет",
    "regime": "нарушение, нарушение режима",
    "zapadlo": "зашквар?",
    "cell": "в карцер, шизо, в шизо, посадить, посадить в",
    "release": "освободить, из карцера, отпустить?",
    "weapon": "вооружить, выдать оружие, дать оружие",
    "weapon забрать": "разоружить",
}


@verb(
    "strike удар",
    summary="Ударить",
    help="В бою — ход «Удар». Мастеру вне боя — то же, что /attack.",
    examples=("/strike",),
)
def strike(call: Call[Prison]) -> Result:
    move, attack = f"fight удар {call.args}", f"attack {call.args}"
    if not fights_here(call):
        if call.is_gm:
            return Instead(attack)
        buttons = (Button("Начать бой", f"fight {call.args}"), Button("Просто бросок", "roll"))
        return Ask("Удары наносят в бою, а он не идёт.", keyboard(buttons))
    if not call.is_gm:
        return Instead(move)
    buttons = (Button("Ход в бою", move), Button("Удар без ответа", attack))
    return Ask("Какой это удар?", keyboard(buttons))


@verb(
    "wriggle выкрутиться",
    summary="Выкрутиться из косяка",
    help="То же, что кнопка «Выкрутиться» под косяком, который предъявил мастер.",
    examples=("/wriggle",),
)
def wriggle(call: Call[Prison]) -> Result:
    requests = awaited_requests(call, call.own.id) if call.own else []
    owed = [each for each in requests if each.roll.purpose == Purpose.WRIGGLE]
    if call.own and len(owed) == 1 and not call.args:
        return Instead(f"answer {owed[0].id} #{call.own.id}")
    if call.is_gm:
        button = Button("Предъявить косяк", f"offence {call.args}")
    else:
        button = Button("Выбрать бросок", f"roll {call.args}")
    return Ask("Выкручиваются от косяка, который предъявил мастер.", ((button,),))
