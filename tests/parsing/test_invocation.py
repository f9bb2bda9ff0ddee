import pytest

from tgbot.parsing.invocation import CommandNames, Invocation, find_command

NAMES = CommandNames(["roll", "r", "бросок", "d", "д", "ждём", "время", "персонаж", "help", "пс"])


def resolve(text):
    invocation = find_command(text, "ThisBot")
    return invocation and NAMES.resolve(invocation)


@pytest.mark.parametrize(
    ("text", "name", "args"),
    [
        ("/Бросок Силище", "бросок", "Силище"),
        ("/roll@thisbot силу", "roll", "силу"),
        ("/roll@ThisBot, силу", "roll", "силу"),
        ("/roll @ThisBot силу", "roll", "силу"),
        ("/roll @Big_Lom силу", "roll", "@Big_Lom силу"),
        ("/ бросок  на силище.", "бросок", "на силище."),
        ("  /бросок, сила", "бросок", "сила"),
        ("/бросок,сила", "бросок", "сила"),
        ("/бросок2d6", "бросок", "2d6"),
        ("/r2к6+1 урон", "r", "2к6+1 урон"),
        ("/rd20", "r", "d20"),
        ("/r2d6/2", "r", "2d6/2"),
        ("/d100", "d", "100"),
        ("/Д20@ThisBot", "д", "20"),
        ("/время+1,5ч", "время", "+1,5ч"),
        ("/,hjcjr cbkf", "бросок", "cbkf"),
        ("/<hjcjr", "бросок", ""),
        ("/gthcjyf; Лом", "персонаж", "Лом"),
        ("/кщдд", "roll", ""),
        ("/ждем", "ждём", ""),
        ("/;l`v", "ждём", ""),
        ("/бpocoк", "бросок", ""),
        ("/rоll", "roll", ""),
        ("/персонаж\nЛом\nсил 20", "персонаж", "Лом\nсил 20"),
        ("Крадусь.\n\n/бросок хитр\n", "бросок", "хитр"),
    ],
)
def test_a_command_is_known_however_it_is_typed(text, name, args):
    assert resolve(text) == (name, args)


@pytest.mark.parametrize(
    "text",
    [
        "ну и силище у него",
        "жми /roll",
        "текст\n/roll\nещё текст",
        "/roll@OtherBot",
        "/roll@ThisBot2 сила",
        "/",
        "/ 20",
        "//roll",
        "/r/python",
        "/rol",
        "/rollback",
        "/roll_stats",
        "/ban",
        "/к100",
        "/gc",
    ],
)
def test_prose_and_other_bots_commands_are_not_ours(text):
    assert resolve(text) is None


def test_a_last_line_command_keeps_the_post_above_it():
    found = find_command("Крадусь.\nТихо.\n/roll@ThisBot хитр", "ThisBot")
    assert found == Invocation("roll", "хитр", addressed=True, post="Крадусь.\nТихо.")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("rol", "roll"), ("брасок", "бросок"), ("перс", "персонаж"), ("weather", None), ("x", None)],
)
def test_a_mistyped_command_gets_a_suggestion(typed, meant):
    assert NAMES.suggest(typed) == meant
