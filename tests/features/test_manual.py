"""The help and the docs tell the truth: all that they show is run through the bot."""

import random
import re

from docs import reference
from tests.features.systems import CATALOGUE, PLAYED, in_every_system, set_scene
from tests.own.station import NEW_GAME
from tests.support.chats import elsewhere
from tgbot.engine.callbacks import Tap
from tgbot.sandbox.emulator.model import Button

ROOT = reference.FOLDER.parent
GUIDES = ("README.md", "docs/players.md", "docs/gm.md", "docs/forum.md")
SEED = 0

# What the GM has done before the examples that start with these words. Any die shows 1.
PRELUDES = {
    ("/heal Рик",): ["/wound Рик 3"],
    ("/heal Лом", "/heal все", "/doctor"): ["/wound Лом 3"],
    ("/warm", "/shelter"): ["/cold Лом 2"],
    ("/weapon Кабан передать",): ["/weapon Кабан заточка"],
    ("/weapon Лом забрать",): ["/weapon Лом заточка"],
    ("/zapadlo Лом -",): ["/zapadlo Лом +1"],
    ("/regime Лом -",): ["/regime Лом +1"],
    ("/release",): ["/cell Лом"],
    ("/reroll", "/переброс"): ["/stake Рик олл-ин +Меткий"],
    ("/жс все +",): ["/жс все -2"],
    ("/item -",): ["/item @anya +верёвка"],
    ("/item Лом -2", "/item Рик -2", "/item -2", "/give", "/secret give"): [
        "/item @anya +5 сигарет"
    ],
    ("/stash взять",): ["/stash +чай"],
    ("/retire вернуть",): ["/retire Лом"],
    ("/reveal Стукач",): ["/secret npc Стукач"],
    ("/due",): ["/waiting Лом через 2 дня"],
    ("/scene +", "/scene переим", "/scene закрыть", "/history сцена", "/export bbcode сцена"): [
        "/scene Двор: Лом"
    ],
    ("/away вернулся",): ["/away @anya на неделю"],
    ("/resume",): ["/pause"],
    ("/pause", "/session конец"): ["/session начало"],
    ("/settings по переписке",): ["/settings вживую"],
}
# The other examples of verbs that are not the GM's alone are typed by Аня.
TYPED_BY_THE_GM = (
    *("/secret npc", "/roll Кабан", "/versus Лом", "/versus Рик", "/fight"),
    *("/waiting", "/record", "/timers", "/settings", "/gm", "/table слухи\n"),
    *("/stash +", "/secret counter"),
)
# These make what the scene already has, so they are typed in a new chat.
FOUNDING = ("/newgame", "/char", "/npc")
# These ask by design: about the dice, dependants, the matter in dispute, and Рик's perk.
ASKING = (
    "/newgame свободная",
    "/undo",
    "/authority Седой спор",
    "/stake",
    "/ставка",
    "/roll большая",
)
# A bare command whose result is that there is nothing to do, in a game where little has happened.
NOTHING_TO_DO = {
    *("claim", "revive", "reveal", "resume", "newgame", "import", "d", "as"),
    *("heal", "doctor", "warm", "shelter", "release", "reroll", "veto", "accept"),
}
PIECES = (
    *("Лом", "Рику", "Кабан", "Берта", "все", "@anya", "#1", "#2", "#99", "#", "сила", "малая"),
    *("0", "1", "2", "6", "-1", "+10", "=2", "9" * 20, "№6", "С1", "1e9", "nan", "²", "15м", "2d6"),
    *("x3", "+", "-", "?", ",", "—", "\n", "<b>", "{0}", "🎲", "точно", "кубик", "roll"),
)


def verb_of(line, presenter):
    name = line.split()[0].removeprefix("/")
    return CATALOGUE.find(name, presenter) or CATALOGUE.find(name.rstrip("0123456789"), presenter)


def guide_examples():
    """Each with its system: the one in its heading, or else the first that has the command."""
    for guide in GUIDES:
        for section in re.split(r"^#+ ", (ROOT / guide).read_text("utf-8"), flags=re.MULTILINE):
            heading = section.partition("\n")[0]
            named = [each for each in PLAYED if each.title[:-1] in heading]
            for line in re.findall(r"`(/\w+ [^`]+)`", section):
                known = [each for each in PLAYED if verb_of(line, each)]
                assert known, f"{guide}: no such command as {line}"
                yield (named or known)[0], line


def examples_for(presenter):
    in_help = [line for verb in CATALOGUE.verbs(presenter) for line in verb.examples]
    in_guides = [line for system, line in guide_examples() if system is presenter]
    return [
        line for line in dict.fromkeys(in_help + in_guides) if " " in line or line[-1].isdigit()
    ]


def is_refusal(answer):
    """Of all that the bot says, only a refusal is a reply."""
    return not answer or any(message.reply_to for message in answer.messages)


def last_number(table):
    texts = "\n".join(message.text for message in table.chat.messages)
    return max(map(int, re.findall(r" · №(\d+)", texts)))


async def try_example(table, line, presenter):
    """Gives the answer, and undoes what was done."""
    if line.startswith(FOUNDING):
        founder = elsewhere(table.gm)
        if not line.startswith("/newgame"):
            founder.post(NEW_GAME if presenter is PLAYED[2] else f"/newgame {presenter.title}")
        if model := line.partition(" как ")[2]:
            await founder.say(f"/npc {model}")
        return await founder.say(line)
    before = last_number(table)
    for starts, prelude in PRELUDES.items():
        for step in prelude if line.startswith(starts) else ():
            await table.gm.say(step, dice=[1] * step.startswith("/stake"))
    by_gm = verb_of(line, presenter).gm or line.startswith(TYPED_BY_THE_GM)
    person = table.gm if by_gm else table.anya
    if "Лом" in line and not by_gm and presenter.system.key != "prison":
        line = line.replace("Лом", "Рик")
    answer = await person.say(line)
    async with table.answering():
        for number in range(last_number(table), before, -1):
            table.gm.post(f"/undo {number}")
    return answer


def test_the_generated_pages_are_current():
    for name, content in reference.pages().items():
        assert (reference.FOLDER / name).read_text("utf-8") == content, "python -m docs.reference"


def test_relative_links_lead_to_files():
    broken = [
        (page.name, target)
        for page in (*ROOT.glob("*.md"), *reference.FOLDER.glob("*.md"))
        for target in re.findall(r"(?:\]\(|src=\")([^)\"#:]+)[)\"#]", page.read_text("utf-8"))
        if not (page.parent / target).exists()
    ]
    assert broken == []


@in_every_system
async def test_every_example_with_arguments_is_accepted(table, presenter):
    await set_scene(table, presenter.system.key)
    misread = {}
    for line in examples_for(presenter):
        answer = await try_example(table, line, presenter)
        asked_again = "Отмена" in answer.labels and not line.startswith(ASKING)
        if is_refusal(answer) or asked_again:
            misread[line] = answer.text
    assert misread == {}


@in_every_system
async def test_every_bare_command_gives_buttons_a_prompt_or_its_result(table, presenter):
    await set_scene(table, presenter.system.key)
    refused = {}
    for verb in CATALOGUE.verbs(presenter):
        if verb.summary:
            answer = await table.gm.say(f"/{verb.name}")
            assert answer, verb.name
            if is_refusal(answer) and verb.name not in NOTHING_TO_DO:
                refused[verb.name] = answer.text
    assert refused == {}


@in_every_system
async def test_no_typed_or_forged_arguments_make_a_handler_fail(table, presenter):
    await set_scene(table, presenter.system.key)
    card, real = table.anya.find("Создать персонажа")
    game, chance = Tap.unpack(real.data).game, random.Random(SEED)
    # Once the game is archived, the other verbs would stop short of their work.
    verbs = sorted(CATALOGUE.verbs(presenter), key=lambda verb: verb.name == "archive")
    presses = []
    async with table.answering():
        for verb in verbs:
            for person in (table.gm, table.gm, table.gm if verb.gm else table.anya):
                line = " ".join([verb.name, *chance.choices(PIECES, k=chance.randrange(5))])
                if verb.summary and chance.random() < 0.5:
                    person.post(f"/{line}")
                else:
                    forged = Button("", f"{Tap.__prefix__}|{game}|0|{line}")
                    presses.append(table.telegram.press(card, person.user, forged))
    assert all(press.answered for press in presses)
