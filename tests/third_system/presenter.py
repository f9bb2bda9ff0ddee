"""How the coin game speaks. It would be `tgbot/coins/`."""

from domain.game.characters import Role
from tests.third_system.rules import COINS, CoinsChanged, EmptyPurse, Enter, Pay, RequestToss, Toss
from tgbot.game.cards import Button
from tgbot.game.commands.dice import free_dice
from tgbot.game.newcomers import checked_name, first_step, npc_role
from tgbot.game.presenter import HouseRuleText, Presenter, RulePage
from tgbot.game.request_cards import answering
from tgbot.game.russian import dotted
from tgbot.game.telling import explain_with, tell
from tgbot.game.verbs import button_verb, verb


@verb("char", "персонаж", summary="Создать персонажа", examples=("/char Ян",), everyday=True)
def char(call):
    return Enter(checked_name(call.args), Role.PLAYER) if call.args else first_step(call)


@verb("npc", "нпс", summary="Персонаж мастера", examples=("/npc Меняла",), gm=True)
def npc(call):
    return Enter(checked_name(call.args), npc_role(call))


@verb("roll", "бросок", summary="Подбросить монету", examples=("/roll",), everyday=True)
def roll(call):
    return free_dice(call, call.args) or Toss(_actor(call))


@verb("check", "проверка", summary="Назначить бросок", examples=("/check все",), gm=True)
def check(call):
    return RequestToss(tuple(call.targets(call.words(), "Кому бросать?")))


@button_verb("answer")
def answer(call):
    request, character = answering(call, call.words())
    return Toss(character, request.id)


@verb("pay", "платить", summary="Отдать монету", examples=("/pay",))
def pay(call):
    return Pay(_actor(call))


def _actor(call):
    words = call.words()
    named = words.take_name(call.cast())
    words.finish()
    return call.actor(named)


@tell.register
def _(event: CoinsChanged, stage):
    return dotted(stage.title(event.character), f"Монеты: {event.before} → {event.after}")


explain_with({EmptyPurse: "{name}: платить нечем."})


class CoinsPresenter(Presenter):
    system = COINS
    names = ("Орлянка", "coins")
    blurb = "Выбросил больше 50 — получил монету."
    verbs = (char, npc, roll, check, answer, pay)
    rule_pages = (RulePage(("Монета",), "51 и выше приносит монету.", house_rules=("prize",)),)
    house_rules = {"prize": HouseRuleText(("Выигрыш",), {1: "одна", 2: "две", 3: "три"})}  # noqa: RUF012

    def sheet(self, stage, character):
        return [self.party_line(stage, character)]

    def party_line(self, stage, character):
        return f"Монеты: {'?' if stage.veiled(character) else stage.state.coins.get(character, 0)}"

    def gm_controls(self, stage, character):
        return ((Button("Взять монету", f"pay #{character}"),),)

    def pad(self, stage):
        return ((Button("Подбросить", "roll", debounced=True),),)

    def roll_title(self, stage, roll):
        return "Монета"


COINS_PRESENTER = CoinsPresenter()
