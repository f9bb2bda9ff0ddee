"""`/scene`: naming a topic, and who is in it."""

import re
from collections.abc import Iterator

from domain.game import scenes as rules
from domain.game.state import Scene
from tgbot.game.call import CONFIRMED, MOST_NAMES, AnyCall
from tgbot.game.cards import Ask, Button, Card, Instead, Prompt, Result, keyboard, shortened
from tgbot.game.party import at_table
from tgbot.game.russian import dotted, lines, listed
from tgbot.game.scene_text import cast_button, close_button, open_scenes, scene_title, story_button
from tgbot.game.verbs import button_verb, verb
from tgbot.game.whom import references
from tgbot.markup import bold, clip
from tgbot.parsing.errors import Ambiguous, Invalid, Reworded, quote
from tgbot.parsing.scenes import scene_name, split_heading, take_scene
from tgbot.parsing.targets import is_nominative, sure_name, take_all_players, take_exceptions
from tgbot.parsing.text import fold, fold_in_place
from tgbot.parsing.words import Words

_LIST = re.compile(r"(?:список|все|list)[.!?]*$")
_CLOSE = re.compile(
    r"(?:закрыть|закрой|закончить|завершить|close)(?: сцену)?(?!\w)|(?:конец|стоп)$"
)
_RENAME = re.compile(r"(?:переименовать|переименуй|rename)(?: сцену)?(?!\w)")
_NEW = re.compile(r"(?:новая|открыть|начать)(?: сцен[ау])?$")
_SIGN = re.compile(
    r"(?:и +)?(?:(?P<join>\+|(?:добав(?:ить|ь)|плюс)(?!\w))|-(?!-)|(?:убрать|убери|минус)(?!\w))"
)
_INTO = re.compile(r"(?:в|на|→|->)(?= )")
_WORD_START = re.compile(r"(?<=[\s,(])[\w@#]")
_BULLET = re.compile(r"\n *(?:[-–—•*]|[0-9]{1,2}[.)]) ")
_CAST_AT_A_GLANCE = 200
_MOST_CLOSED = 10


@verb(
    "scene сцена сцены",
    summary="Сцена и её участники",
    help="Называет эту тему (или весь чат, если тем нет) и тех, кто в ней. Тогда «все» и кнопки "
    "здесь означают их, а /waiting, /party и /history знают сцену по имени. Ещё: «+Имя», «-Имя», "
    "«переименовать», «закрыть». Новое название начинает новую сцену, прежнее — продолжает её.",
    examples=("/scene Двор: Лом", "/scene"),
    gm=True,
    open_to_all=lambda call: not call.args or bool(_LIST.match(fold(call.args))),
)
def scene(call: AnyCall) -> Result:
    words = call.words()
    if not words or words.take_pattern(_LIST):
        return _overview(call)
    if words.take_pattern(_NEW):
        _require_group(call)
        return Prompt("Как назвать сцену? Можно сразу с участниками: «Двор: имя, имя».", "scene")
    if words.take_pattern(_CLOSE):
        named = _take_named(call, words)
        if words:
            raise Invalid(f"Не знаю сцены {quote(words.verbatim())}. Все сцены: /scene")
        return rules.CloseScene((named or _meant(call, "закрыть {}")).id)
    if words.take_pattern(_RENAME):
        return _rename(call, words)
    if _BULLET.search(words.text):
        raise Reworded(_BULLET.sub("\n", words.text))
    moves = call.pressed and words.take_keyword(CONFIRMED)
    text = words.text[words.position :].strip()
    if Words(text).take_pattern(_SIGN):
        return _recast(call, _meant(call, f"{{}}: {text}"), text)
    name, cast = split_heading(text)
    if cast is None:
        _doubt_names_in(call, name)
    if not name:
        return _recast(call, _meant(call, f"{{}}: {cast}"), cast or "")
    return _open(call, name, cast or "", moves=moves)


def _open(call: AnyCall, typed: str, cast: str, *, moves: bool) -> Result:
    world = call.stage.world
    by_id = world.scenes.get(int(typed[1:])) if re.fullmatch("#[0-9]{1,9}", typed) else None
    known = by_id or rules.scene_named(world, scene_name(typed))
    if known and known.topic is not None and not moves:
        is_change = Words(cast).take_pattern(_SIGN)
        if call.private or known == call.named_scene or is_change:
            return _recast(call, known, cast) if cast else _menu(call, known)
        stay = Button("Сменить участников там", f"scenerecast {known.id} {cast}")
        return Ask(
            f"Сцена «{known.name}» идёт в другой теме. Перенести её сюда?",
            keyboard(
                (
                    Button("Перенести сюда", f"scene {CONFIRMED} #{known.id}: {cast}"),
                    stay if cast else Button("Открыть её меню", f"scenemenu {known.id}"),
                )
            ),
        )
    _require_group(call)
    members = _cast_after(call, known.cast if known else (), cast) if cast else None
    return rules.OpenScene(known.name if known else scene_name(typed), members)


def _require_group(call: AnyCall) -> None:
    if call.private:
        raise Invalid("Сцену открывают в группе, в той теме, где её будут играть.")


def _doubt_names_in(call: AnyCall, text: str) -> None:
    """In «Двор Лом Щегол» the colon may have been forgotten. «Камера Лома» is only a name."""
    cast, folded = call.cast(guesses=False), fold_in_place(text)
    if rules.scene_named(call.stage.world, text):
        return
    for start in (0, *(each.start() for each in _WORD_START.finditer(folded))):
        found, ahead = sure_name(cast, folded, start), Words(text[start:].rstrip(")"))
        is_plain = found and is_nominative(cast, found.values[0], folded[start : found.end])
        if (ahead.take_everyone() or (is_plain and ahead.take_names(cast))) and not ahead:
            name, names = text[:start].rstrip(" ,(—–-"), ahead.text
            if name and text[len(name) : start].strip():  # «Двор — Лом, Щегол»
                raise Reworded(f"{name}: {names}")
            raise Ambiguous(
                f"{quote(names)} — участники сцены или часть её названия?",
                [("Участники", f"{name}: {names}"), ("Часть названия", f"{text}:")],
            )


def _take_named(call: AnyCall, words: Words) -> Scene | None:
    scenes = call.stage.world.scenes
    id = take_scene(words, {id: each.name for id, each in scenes.items()}, guesses=False)
    return scenes[id] if id else None


def _meant(call: AnyCall, args: str) -> Scene:
    """This topic's, or else one chosen with buttons, whose id goes at the `{}` of `args`."""
    if here := call.named_scene:
        return here
    scenes = open_scenes(call.stage)[:MOST_NAMES]
    if not scenes:
        raise Invalid("Открытых сцен нет. Начните с названия, а участников напишите за двоеточием.")
    options = ((shortened(each.name), args.replace("{}", f"#{each.id}", 1)) for each in scenes)
    raise Ambiguous("О какой сцене речь?", options)


def _rename(call: AnyCall, words: Words) -> Result:
    """«Плац», «в Плац» or «Двор в Плац»."""
    ahead = words.ahead(words.position)
    named = _take_named(call, ahead)
    if named and (ahead.take_pattern(_INTO) or "#" in ahead.text[: ahead.position]):
        name = ahead.verbatim()
    else:
        if words.next_word.islower():
            words.take_pattern(_INTO)
        name = words.verbatim()
        named = _meant(call, f"переименовать {{}} → {name}")
    if not name.strip("→"):
        return Prompt(f"«{named.name}»: как назвать сцену?", f"scene переименовать #{named.id} →")
    return rules.RenameScene(named.id, scene_name(name))


def _recast(call: AnyCall, scene: Scene, cast: str) -> Result:
    if not Words(cast):
        return Instead(f"scenecast {scene.id}")
    return rules.Recast(scene.id, _cast_after(call, scene.cast, cast))


def _cast_after(call: AnyCall, before: tuple[int, ...], text: str) -> tuple[int, ...]:
    """«Лом, Щегол» is the whole cast, and «+Лом -Щегол» changes the one that there is."""
    # The text ends the command, all of which the answer to a doubt about a name must keep.
    words = call.words()
    words = words.ahead(len(words.text) - len(text))
    members = list(before if Words(text).take_pattern(_SIGN) else ())
    joins = True
    while words:
        if sign := words.take_pattern(_SIGN):
            joins = bool(sign["join"])
        named = _take_characters(call, words)
        if not joins and set(named).isdisjoint(members):
            raise Invalid(f"В этой сцене и так нет: {listed(map(call.stage.name, named))}.")
        members = members + named if joins else [who for who in members if who not in named]
    return tuple(dict.fromkeys(members))


def _take_characters(call: AnyCall, words: Words) -> list[int]:
    """Here «все» are the whole table's players, whoever is in the scene."""
    if take_all_players(words, call.cast(guesses=False)):
        players = [each.id for each in call.stage.world.living() if not each.npc]
        left_out = take_exceptions(words, call.cast(), players)
        return [who for who in players if who not in left_out]
    if words.take_keyword("никого", "никто"):
        return []
    return list(words.take_group(call.cast())) or [words.need_name(call.cast())]


def _scene_on_button(call: AnyCall) -> tuple[Scene, str]:
    id, rest = call.button_args(r"([0-9]{1,9}) ?(.*)")
    if int(id) not in call.stage.world.scenes:
        raise rules.NoSuchScene
    return call.stage.world.scenes[int(id)], rest


@button_verb("scenerecast", gm=True)
def recast(call: AnyCall) -> Result:
    return _recast(call, *_scene_on_button(call))


@button_verb("scenecast", gm=True)
def choose_cast(call: AnyCall) -> Result:
    """`SCENE [DRAFT]`. The taps change a draft, and «Готово» makes one action of it."""
    scene, draft = _scene_on_button(call)
    if scene.topic is None:
        raise rules.SceneIsClosed(scene.name)
    chosen = _cast_after(call, (), draft) if draft else scene.cast

    def written(cast: list[int] | tuple[int, ...]) -> str:
        return f"{scene.id} {references(cast) or 'никого'}"

    def toggles() -> Iterator[Button]:
        offered = [each for each in at_table(call.stage) if each.alive and not each.off_stage]
        for each in offered[:MOST_NAMES]:
            is_in = each.id in chosen
            toggled = [who for who in chosen if who != each.id] + [each.id] * (not is_in)
            label = shortened(f"{'✅' if is_in else '➕'} {each.name}")
            yield Button(label, f"scenecast {written(toggled)}")

    done = Button("Готово", f"scenerecast {written(chosen)}", "primary")
    names = listed(map(call.stage.name, chosen)) or "пока никого"
    return Ask(f"Кто в сцене «{scene.name}»: {names}", (*keyboard(toggles(), 2), (done,)))


@button_verb("scenemenu", gm=True)
def scene_menu(call: AnyCall) -> Result:
    return _menu(call, _scene_on_button(call)[0])


def _menu(call: AnyCall, scene: Scene) -> Ask:
    return Ask(_line(call, scene), keyboard(_controls(call, scene), 2), cancel=False)


def _controls(call: AnyCall, scene: Scene) -> Iterator[Button]:
    if scene.topic is not None:
        yield from (cast_button(scene.id), close_button(scene.id))
    if scene != call.named_scene and not call.private:
        yield Button("Играть здесь", f"scene {CONFIRMED} #{scene.id}:")
    yield Button("Переименовать", f"scene переименовать #{scene.id}")
    yield story_button(scene.id)


def _line(call: AnyCall, scene: Scene) -> str:
    cast = (call.stage.game.character(who) for who in scene.cast)
    names = clip(listed(each.name for each in cast if each.in_play), _CAST_AT_A_GLANCE)
    where = "закрыта" if scene.topic is None else "здесь" * (scene == call.named_scene)
    return dotted(scene_title(scene.name), where, names)


def _overview(call: AnyCall) -> Result:
    stage, here = call.stage, call.named_scene
    closed = [each for each in reversed(stage.world.scenes.values()) if each.topic is None]
    shown = [*open_scenes(stage), *closed[:_MOST_CLOSED]]
    text = lines(
        bold("Сцены") if shown else "Сцен пока нет. Сцена — это название темы и те, кто в ней.",
        *(_line(call, each) for each in shown),
        f"…и ещё {len(closed) - _MOST_CLOSED}" * (len(closed) > _MOST_CLOSED),
    )
    if not call.is_gm:
        return Card(text)
    others = (Button(shortened(e.name), f"scenemenu {e.id}") for e in shown if e != here)
    own = keyboard(_controls(call, here), 2) if here else ()
    new = () if call.private else ((Button("Новая сцена", "scene новая"),),)
    return Ask(text, (*own, *new, *keyboard(others)), cancel=False)
