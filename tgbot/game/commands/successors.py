"""The player's choice between a character who is back among the living and the one made since."""

from collections.abc import Iterable

from domain.game.characters import ChoiceOffered
from domain.game.successors import ChoiceIsMade, ChooseCharacter, SuccessorKept
from tgbot.game.call import AnyCall
from tgbot.game.cards import Button, Result, shortened
from tgbot.game.party import claim_button
from tgbot.game.russian import dotted
from tgbot.game.stage import AnyStage
from tgbot.game.telling import explain_with, offer, tell
from tgbot.game.verbs import button_verb
from tgbot.parsing.words import Words

_NAME_WIDTH = 20


@button_verb("playagain")
def play_again(call: AnyCall) -> Result:
    revived, answer = call.button_args(r"(#[0-9]+) (yes|no)")
    return ChooseCharacter(Words(revived).need_name(call.cast()), returns=answer == "yes")


@tell.register
def _(event: ChoiceOffered, stage: AnyStage) -> str:
    player = stage.mention_member(event.member, stage.member_name(event.member))
    return (
        f"\n❓ {player}, у вас уже новый персонаж — {stage.name(event.successor)}, поэтому "
        f"{stage.name(event.character)} пока без игрока. Кем играете дальше?"
    )


@offer.register
def _(event: ChoiceOffered, stage: AnyStage) -> Iterable[Button]:
    for who, answer in ((event.character, "yes"), (event.successor, "no")):
        name = shortened(stage.name(who), _NAME_WIDTH)
        yield Button(f"Играть: {name}", f"playagain #{event.character} {answer}")


@tell.register
def _(event: SuccessorKept, stage: AnyStage) -> str:
    stays = f"{stage.member_name(event.member)} остаётся с новым персонажем"
    return dotted(stage.title(event.character), f"без игрока: {stays}")


@offer.register
def _(event: SuccessorKept, stage: AnyStage) -> Iterable[Button]:
    yield claim_button(stage.game.character(event.character))


explain_with({ChoiceIsMade: "Выбор уже сделан: у этого персонажа есть игрок, или он свободен."})
