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

SCENES = {"prison": PRISON, "stakes": STAKES, "forum": FORUM, "empty": EMPTY}
