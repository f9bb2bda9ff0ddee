"""`/stats`: the faces that fell, against those of a fair die."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from math import sqrt
from statistics import NormalDist

from eventstore.tallies import Caster, faces_of
from tgbot import markup
from tgbot.chronicle.history.pages import selection_of
from tgbot.chronicle.history.selection import Selection, latest, periods_of
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, Job, Result, keyboard, shortened
from tgbot.game.russian import dotted, lines, plural
from tgbot.game.stage import AnyStage
from tgbot.game.verbs import verb
from tgbot.parsing.errors import Invalid, quote

D100 = 100
_FEWEST_TO_JUDGE = 10
_USUAL = NormalDist().inv_cdf(0.975)  # Of a fair die's means, 95% are within so many sigmas.
_RAREST_TOLD = 1000  # Further out, the normal curve is too rough a guide.
_MOST_SHOWN = 15
_BANDS, _BAR_WIDTH = 5, 10


@dataclass
class Sample:
    sides: int
    faces: Counter[int] = field(default_factory=Counter)

    @property
    def size(self) -> int:
        return self.faces.total()

    @property
    def mean(self) -> float:
        return sum(face * times for face, times in self.faces.items()) / self.size

    @property
    def fair(self) -> NormalDist:
        """How the mean of so many fair dice is spread."""
        return NormalDist((self.sides + 1) / 2, sqrt((self.sides**2 - 1) / 12 / self.size))


@verb(
    "stats статистика стата",
    summary="Кому как везёт",
    help="Что выпадало у каждого и чего ждать от честного кубика. Считаются сами кубики, без "
    "бонусов, и в отменённых бросках тоже. Можно назвать персонажа, «я» или сессию.",
    examples=("/stats", "/stats Лом", "/stats сессия 1"),
)
def stats(call: AnyCall) -> Result:
    chosen = selection_of(call, call.args)
    if chosen.words:
        raise Invalid(f"Не знаю персонажа {quote(chosen.words[0])}.")
    if chosen.kinds or chosen.number or chosen.scene:
        raise Invalid("Статистику можно сузить до персонажа или сессии.")
    return Job(lambda _: _report(call, chosen))


async def _report(call: AnyCall, chosen: Selection) -> Ask:
    stage, samples = call.stage, await _gather(call, chosen)
    title = markup.bold(markup.clip(dotted("📊 Кубики", chosen.title(stage)), 200))
    casters = sorted(samples, key=lambda caster: _precedence(stage, caster, samples[caster]))
    parts = [title, *(_about(stage, each, samples[each]) for each in casters[:_MOST_SHOWN])]
    if len(casters) > _MOST_SHOWN:
        parts.append("Показаны не все. Про остальных спросите по имени.")
    parts += _overall(samples) if samples else ["Бросков пока не было."]
    buttons = _buttons(stage, chosen, casters[:_MOST_SHOWN])
    return Ask("\n\n".join(parts), keyboard(buttons), cancel=False)


async def _gather(call: AnyCall, chosen: Selection) -> dict[Caster, Sample]:
    search = replace(chosen, characters=()).search(call.stage.presenter, call.stage.viewer)
    return {
        (who, sides): Sample(sides, faces)
        for (who, sides), faces in (await faces_of(call.lookup.log, search)).items()
        if not chosen.characters or who in chosen.characters
    }


def _precedence(stage: AnyStage, caster: Caster, sample: Sample) -> tuple[bool, bool, int]:
    who, _ = caster
    return who is None, who is not None and stage.game.character(who).npc, -sample.size


def _about(stage: AnyStage, caster: Caster, sample: Sample) -> str:
    who, sides = caster
    name = stage.title(who) if who else markup.bold("Свободные броски")
    return _summary(dotted(name, f"к{sides}" * (sides != D100 or not who)), sample)


def _summary(name: str, sample: Sample) -> str:
    return lines(
        dotted(name, plural(sample.size, "кубик", "кубика", "кубиков")),
        f"В среднем {_decimal(sample.mean)} при ожидаемых {_decimal(sample.fair.mean)}",
        judgement(sample),
    )


def judgement(sample: Sample) -> str:
    if sample.size < _FEWEST_TO_JUDGE:
        return "Слишком мало, чтобы судить"
    fair = sample.fair
    sigmas = fair.zscore(sample.mean)
    if abs(sigmas) <= _USUAL:
        low, high = (_decimal(fair.mean + way * _USUAL * fair.stdev) for way in (-1, 1))
        return f"Обычный разброс: от {low} до {high}"
    chance = 2 * NormalDist().cdf(-abs(sigmas))
    if chance < 1 / _RAREST_TOLD:
        rarity = f"реже, чем раз из {_RAREST_TOLD}"
    else:
        rarity = f"примерно раз из {float(f'{1 / chance:.1g}'):.0f}"
    return f"{'🍀 Выше' if sigmas > 0 else '🌧 Ниже'} обычного: так отклоняется {rarity}"


def _overall(samples: dict[Caster, Sample]) -> Iterator[str]:
    hundreds = [sample for sample in samples.values() if sample.sides == D100]
    whole = Sample(D100, sum((sample.faces for sample in hundreds), Counter()))
    if len(hundreds) > 1:
        yield _summary(markup.bold("Все к100 вместе"), whole)
    if whole.size >= _FEWEST_TO_JUDGE:
        yield lines(f"Грани (ожидается по {_decimal(whole.size / _BANDS)})", *_bars(whole))
    yield markup.italic("Отменённые броски учтены. Проверить честность кубиков: /fair")


def _bars(sample: Sample) -> Iterator[str]:
    width = D100 // _BANDS
    bands = [range(low, low + width) for low in range(1, D100, width)]
    counts = [sum(sample.faces[face] for face in band) for band in bands]
    for band, count in zip(bands, counts, strict=True):
        bar = "█" * round(_BAR_WIDTH * count / max(counts))
        yield markup.code(f"{band[0]:>2}–{band[-1]:<3} {bar:<{_BAR_WIDTH}} {count}")


def _decimal(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0").replace(".", ",")


def _buttons(stage: AnyStage, chosen: Selection, casters: list[Caster]) -> Iterator[Button]:
    if not chosen.characters:
        for who in dict.fromkeys(who for who, _ in casters if who):
            yield Button(shortened(stage.name(who)), f"stats #{who} {chosen.line}")
    for period in periods_of(stage.presenter):
        if period not in chosen.periods and latest(stage, period) > 1:
            yield Button(period.names[0], f"stats {period.names[0]} {chosen.line}")
    if chosen.line:
        yield Button("Вся игра", "stats")
