"""`/char` and `/npc`."""

from domain.stakes.sheets import ClassLocked, WouldDropSkills
from domain.stakes.state import Campaign, Kind
from tgbot.game.call import Call
from tgbot.game.cards import Ask, Button, Instead, Result
from tgbot.game.russian import listed
from tgbot.game.sheets import char_verb, npc_verb, with_draft
from tgbot.game.telling import explain, explain_with
from tgbot.game.verbs import button_verb
from tgbot.stakes.editor import editor
from tgbot.stakes.pasted import FORM

_SHEET = (
    "Рик\nкласс: плут 2\nнавыки: карманник 2, взлом 1\nумения: плавание\n"
    "перки: Меткий +10 (стрельба)\nмалусы: боится темноты"
)

char = char_verb(
    FORM,
    editor,
    help="Достаточно имени, остальное можно добавить кнопками. Или вставьте анкету: имя, "
    "класс, навыки, умения, перки и малусы попадут на лист, а прочее — в описание (/bio). "
    "Исправленная анкета целиком заменяет лист. После первого броска игрок может сменить только "
    "класс, остальное правит мастер.",
    examples=(f"/char {_SHEET}", "/char Рик, плут 2"),
)
npc = npc_verb(FORM, "Ведьма, колдунья 3, навыки: сглаз 2", "Стражник x3, солдат 1")


@explain.register
def _(refusal: WouldDropSkills, call: Call[Campaign]) -> Ask:
    skills = call.stage.state.sheet(refusal.character).of_kind(Kind.SKILL)
    names = f": {listed(skill.name for skill in skills)}" if skills else ""
    text = f"{call.stage.title(refusal.character)}: со старым классом пропадут его навыки{names}."
    return Ask(text, ((Button("Да, сменить класс", f"dropskills {call.line}", "danger"),),))


@button_verb("dropskills")
def drop_skills(call: Call[Campaign]) -> Result:
    """Run a line that changes a class again, with the loss of skills agreed to."""
    return Instead(call.args, amend=lambda command: with_draft(command, may_drop_skills=True))


explain_with({ClassLocked: "{name}: основной сюжет уже начался, класс сменить нельзя."})
