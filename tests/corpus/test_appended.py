"""An argument appended to a valid command changes what it does, or is asked about or refused."""

import re

import pytest

from tests.corpus.scoring import described
from tests.corpus.tables import PLAYER, Kind, game_of
from tests.support.story import GM
from tgbot.systems import PRESENTERS, catalogue_of

ARGUMENTS = ("+7", "-3", "=3", "2к6", "d100+5", "до 0", "тайно", "скрытно от всех", "/kill {}")
ABOUT_ANOTHER = ("{} +1", ", {} 2", "кроме {}")
NAMES = {"prison": ("Лом", "Доцент", "Щегол"), "stakes": ("Рик", "Берта", "Иоанн")}
NAMES["own"] = NAMES["stakes"]
# These end in a sheet, a note or a title and have no reason, or are secret already.
TEXTS = re.compile(
    r"/(secret|char|npc|macro|note|chapter|plot|item|bio|table|choose|settings название)\b"
)


def examples(presenter):
    hero = NAMES[presenter.system.key][0]
    for verb in catalogue_of(PRESENTERS).verbs(game_of(presenter.system.key).presenter):
        for example in verb.examples:
            line = example.replace("Лом", hero).replace("Петренко", "Громов")
            if not TEXTS.match(line) and "—" not in line and "\n" not in line:
                yield line


def deeds(answer):
    """What happened, whatever the reason given for it."""
    return answer.secret, [
        re.sub(r" ?reason=[^=)]*(?=\)| \w+=)", "", described(e)) for e in answer.events
    ]


@pytest.mark.parametrize("presenter", PRESENTERS, ids=lambda each: each.system.key)
def test_an_appended_argument_is_never_swallowed(presenter):
    system, swallowed, tried = presenter.system.key, [], 0
    for line in examples(presenter):
        answers = ((by, game_of(system).say(line, by)) for by in (PLAYER, GM))
        by, plain = next(((by, answer) for by, answer in answers if answer.events), (GM, None))
        for argument in (*ARGUMENTS, *ABOUT_ANOTHER) if plain else ():
            # Two names, since leaving out or healing someone who is well changes nothing.
            longer = {f"{line} {argument.format(name)}" for name in NAMES[system][1:]}
            answers = (game_of(system).say(each.replace(" ,", ","), by) for each in longer)
            tried += 1
            if all(each.kind is Kind.DONE and deeds(each) == deeds(plain) for each in answers):
                swallowed.append(min(longer))
    assert swallowed == []
    assert tried > 200


@pytest.mark.parametrize("tail", ["2к6 урон", "бью +7 раз", "кроме Лома", "/kill Лом", "иду тайно"])
@pytest.mark.parametrize("line", ["/roll Лом сила", "/wound Кабан 1", "/cell Кабан", "/pause"])
def test_the_answer_that_it_is_a_reason_settles_the_doubt(line, tail):
    game = game_of("prison")
    asked = game.say(f"{line} {tail}", GM)
    answer = game.run(asked.options["Пояснение"], GM, pressed=True)
    assert deeds(answer) == deeds(game_of("prison").say(line, GM))
    assert tail in repr(answer.events)
