"""`/char` and `/npc`."""

from dataclasses import replace

from domain.stakes.sheets import ClassLocked, EditSheet, WouldDropSkills, WriteSheets
from domain.stakes.state import Campaign, Kind
from tgbot.game.call import Call
from tgbot.game.cards import Ask, Button, Performance, Prompt, Result
from tgbot.game.newcomers import checked_name, first_step, npc_names, npc_role
from tgbot.game.russian import listed
from tgbot.game.telling import explain, explain_with
from tgbot.game.verbs import button_verb, verb
from tgbot.stakes.callers import with_unread
from tgbot.stakes.editor import editor
from tgbot.stakes.pasted import read_sheet

_SHEET = (
    "Рик\nкласс: плут 2\nнавыки: карманник 2, взлом 1\nумения: плавание\n"
    "перки: Меткий +10 (стрельба)\nмалусы: боится темноты"
)


@verb(
    "char",
    "персонаж",
    "перс",
    summary="Создать или изменить персонажа",
    help="Достаточно имени, остальное можно добавить кнопками. Или пришлите весь лист: имя в "
    "первой строке, дальше класс, навыки, умения, перки и малусы. После первого броска игрок "
    "может сменить только класс, остальное правит мастер.",
    examples=(f"/char {_SHEET}", "/char Рик, плут 2"),
    everyday=True,
)
def char(call: Call[Campaign]) -> Result:
    if not call.args:
        return editor(call, call.own.id) if call.own and not call.is_gm else first_step(call)
    pasted = read_sheet(call.args)
    if call.own and call.stage.world.named(pasted.name) is call.own:
        return with_unread(EditSheet(call.own.id, pasted.draft), replace(pasted, name=""))
    known = (call.is_gm and call.replied_character) or call.own
    if known and not pasted.name:
        return with_unread(EditSheet(known.id, pasted.draft), pasted)
    return with_unread(WriteSheets((checked_name(pasted.name),), pasted.draft), pasted)


@verb(
    "npc",
    "нпс",
    summary="Персонаж мастера",
    help="Лист пишется так же, как в /char; «x3» после имени делает троих. Если создать НПС в "
    "личном чате с ботом, игроки увидят только его кубики и исходы.",
    examples=("/npc Стражник x3, солдат 1", "/npc Ведьма\nкласс: колдунья 3\nнавыки: сглаз 2"),
    gm=True,
)
def npc(call: Call[Campaign]) -> Result:
    if not call.args:
        return Prompt("Как зовут персонажа? Нескольких сразу: «Стражник x3, солдат 1».", "npc")
    pasted = read_sheet(call.args)
    names = npc_names(call, pasted.name)
    return with_unread(WriteSheets(names, pasted.draft, npc_role(call)), pasted)


@explain.register
def _(refusal: WouldDropSkills, call: Call[Campaign]) -> Ask:
    skills = call.stage.state.sheet(refusal.character).of_kind(Kind.SKILL)
    names = f": {listed(skill.name for skill in skills)}" if skills else ""
    text = f"{call.stage.title(refusal.character)}: со старым классом пропадут его навыки{names}."
    return Ask(text, ((Button("Да, сменить класс", f"dropskills {call.line}", "danger"),),))


@button_verb("dropskills")
async def drop_skills(call: Call[Campaign]) -> Result:
    """Run a line that changes a class again, with the loss of skills agreed to."""
    result = await call.desk.interpret(call, call.args)
    command = result.command if isinstance(result, Performance) else result
    if not isinstance(command, WriteSheets | EditSheet):
        return result
    agreed = replace(command, draft=replace(command.draft, may_drop_skills=True))
    return replace(result, command=agreed) if isinstance(result, Performance) else agreed


explain_with({ClassLocked: "{name}: основной сюжет уже начался, класс сменить нельзя."})
