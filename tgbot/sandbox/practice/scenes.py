"""The practice table's ready scenes. Each is only what its people would have typed."""

from dataclasses import dataclass
from typing import NamedTuple

GM, ANYA, BORIS, VIKA = "Мастер", "Аня", "Борис", "Вика"
USERNAMES = {GM: "master", ANYA: "anya", BORIS: "boris", VIKA: "vika"}


class Line(NamedTuple):
    speaker: str
    text: str


class Tap(NamedTuple):
    speaker: str
    label: str  # Of a button on the latest message.


class GoTo(NamedTuple):
    topic: str  # Where the lines that follow are typed.


@dataclass(frozen=True)
class Scene:
    title: str
    icon: str
    about: str
    script: tuple[Line | Tap | GoTo, ...]
    tips: tuple[Line, ...]
    topics: tuple[str, ...] = ()  # With any it is a forum, and opens at the first.


PRISON = Scene(
    "Тюрячка",
    "⛓️",
    "Готовая сцена: третий барак",
    script=(
        Line(GM, "/newgame тюрячка Третий барак"),
        Line(ANYA, "/char Лом, работяга, сил 20, прон -10"),
        Line(BORIS, "/char Седой, авторитет, приб 20, башк 10"),
        Line(VIKA, "/char Щегол, работяга, прон 20, хитр 10"),
        Line(GM, "/npc Кабан, работяга, сил 10"),
        Line(GM, "/party"),
        Line(GM, "/record вкл"),
        Line(GM, "Отбой. Печка остыла, а дрова заперты в каптёрке. У двери дремлет Кабан."),
        Line(ANYA, "/roll сила 60 ломаю дверь"),
        Line(GM, "/check Щегол прон стащить ключ"),
    ),
    tips=(
        Line(VIKA, "/roll"),
        Line(BORIS, "/influence Кабан"),
        Line(GM, "/fight Лом Кабан"),
        Line(GM, "/wound Щегол 3 упал с крыши"),
        Line(GM, "/undo"),
        Line(GM, "/export html"),
    ),
)

STAKES = Scene(
    "Ставки",
    "🃏",
    "Готовая сцена: переправа",
    script=(
        Line(GM, "/newgame ставки Переправа"),
        Line(ANYA, "/char Берта\nкласс: воин 2\nнавыки: щит 2\nумения: плавание"),
        Line(BORIS, "/char Рик\nкласс: плут 2\nнавыки: карманник 2, взлом 1"),
        Line(VIKA, "/char Ива\nкласс: следопыт 1\nперки: Меткий +10 (стрельба)"),
        Line(GM, "/party"),
        Line(GM, "/record вкл"),
        Line(GM, "Паром ушёл без вас. Остался старый мост, а сзади уже слышна погоня."),
        Line(BORIS, "/stake большая срезаю кошель"),
        Line(GM, "/check Берта олл-ин держит мост"),
    ),
    tips=(
        Line(VIKA, "/stake малая +Меткий стреляю"),
        Line(BORIS, "/stake"),
        Line(GM, "/vitality Берта -4 копьё"),
        Line(GM, "/chapter Тот берег"),
        Line(GM, "/history"),
        Line(GM, "/export html"),
    ),
)

_SUBMARINE = """название: Глубина
характеристики:
  Зоркость: 30
  Руки: 40
  Выдержка: 50
шкалы:
  Здоровье: 8
  Нервы: Выдержка / 5
  Везение: 2
состояния:
  Ранение:
    если: Здоровье <= 4
    поправка: -15
  Без сознания:
    если: Здоровье = 0
    срок: 20 минут
    потом: смерть
броски:
  проверка:
    кубики: к100
    исходы:
      Чисто: итог <= (значение + поправка) / 4
      Успех: итог <= значение + поправка
      Провал: иначе
    переброс: Везение
  страх:
    характеристика: Выдержка
    кубики: к100
    исходы:
      Спокойствие: итог <= значение + поправка
      Срыв: иначе
    последствия:
      Срыв: Нервы -к4"""

OWN = Scene(
    "Свои правила",
    "📜",
    "Система из файла",
    script=(
        Line(GM, f"/newgame\n{_SUBMARINE}"),
        Line(ANYA, "/char Нина, зоркость 60, выдержка 70"),
        Line(BORIS, "/char Боцман, руки 65"),
        Line(VIKA, "/char Юнга, зоркость 45, выдержка 35"),
        Line(GM, "/party"),
        Line(GM, "/record вкл"),
        Line(GM, "Батискаф лёг на дно. Свет погас, а снаружи кто-то стучит по обшивке."),
        Line(ANYA, "/roll зоркость -10 смотрю в иллюминатор"),
        Line(GM, "/check все страх стук повторяется"),
    ),
    tips=(
        Line(BORIS, "/roll"),
        Line(GM, "/здоровье Боцман -к6 сорвало вентиль"),
        Line(VIKA, "/versus Боцман руки"),
        Line(ANYA, "/rules"),
        Line(GM, "/rules файл"),
        Line(GM, "/track Юнга здоровье =0"),
    ),
)

FORUM = Scene(
    "Форум",
    "🧵",
    "По переписке",
    script=(
        Line(GM, "/newgame ставки по переписке Долгая дорога"),
        Line(ANYA, "/char Марта\nкласс: воин 2\nнавыки: щит 2"),
        Line(BORIS, "/char Ян\nкласс: плут 2\nнавыки: взлом 1"),
        Line(VIKA, "/char Лада\nкласс: бард 1\nнавыки: сплетни 2"),
        Line(GM, "/party"),
        GoTo("Ваншот"),
        Line(BORIS, "/newgame тюрячка Одна ночь"),
        Tap(BORIS, "Только в этой теме"),
        Line(ANYA, "/char Шнырь, работяга, прон 20"),
        GoTo("Таверна"),
        Line(GM, "/scene Таверна: Лада"),
        Line(GM, "/record вкл"),
        Line(VIKA, "Лада подсаживается к возчикам и заводит разговор о перевале."),
        Line(GM, "Старший из них мрачнеет и спрашивает, кто её подослал."),
        Line(GM, "/waiting Лада через 3 дня"),
        GoTo("Перевал"),
        Line(GM, "/scene Перевал: Марта, Ян"),
        Line(GM, "/record вкл"),
        Line(GM, "К вечеру поднялась метель, а тропа впереди обрушилась."),
        Line(GM, "/check все большая идём по карнизу до послезавтра 21:00"),
    ),
    tips=(
        Line(GM, "/due"),
        Line(VIKA, "/catchup"),
        Line(BORIS, "/away на неделю"),
        Line(GM, "/waiting"),
        Line(GM, "/history сцена Таверна"),
    ),
    topics=("Перевал", "Таверна", "Ваншот"),
)

EMPTY = Scene(
    "Пустой чат",
    "✨",
    "Бота только что добавили",
    script=(),
    tips=(Line(GM, "/newgame"), Line(ANYA, "/roll 2d6+1"), Line(ANYA, "/help")),
)

SCENES = {"prison": PRISON, "stakes": STAKES, "own": OWN, "forum": FORUM, "empty": EMPTY}
