"""People who type at random and tap whatever they see."""

import re
from dataclasses import dataclass, field

from eventstore import games
from tests.own.station import FILE, NEW_GAME
from tests.simulation.journal import DISPLACED
from tests.support.pictures import picture
from tests.support.table import Player

HIDDEN_BONUS, HIDDEN_STAT = 37, 737373
OFF_STAGE = "Невидимка"  # Never brought on, unlike Гость.

_SHARED = {
    "player": (
        "/catchup",
        "/roll", "/pad", "/sheet", "/sheet {anyone}", "/party", "/history", "/history {anyone}",
        "/waiting", "/stats", "/item {own} +пайка", "/note долг", "/timers", "/help", "/replay 3",
        "/item {own} +к6 сигарет", "/give {anyone} 2 сигареты", "/give в общак сигарету", "/give",
        "/stash", "/stash взять чай", "/secret give {anyone} сигарету", "/item {own} сигареты =3",
        "/bio шрам", "/bio {anyone}", "/bio убрать", "/char рост 180",
        "/roll 4d6!kh3 против 12, 4dF", "/macro урон 2d6+3", "/macro", "/r урон +1", "/table",
        "/bio портрет", "/bio {anyone}",
        "/notes", "/notes №{number} удалить", "/notes №{number} переписать иначе",
        "/as", "/char Дублёр", "/table слухи", "/choose все", "Идёт [[к6]] шагов. /roll к20",
        "/away", "/away на 3 дня", "/away вернулся", "/history сцена", "/replay сцена Двор",
    ),
    "gm": (
        "/undo", "/undo {number}", "/undo {number}", "/undo {number}", "/adjust {number} +10",
        "/timers 1м обход", "/time +3м", "/sheet {anyone}", "/party", "/check", "/pause", "/resume",
        "/stash +3 чая", "/counter Тревога 1/3", "/counter Тревога +1", "/counter",
        "/counter {anyone} долг +к6", "/secret counter Шмон +1",
        "/revive", "/fair", "/retire {anyone}", "/retire вернуть", "/settings персонажей 2",
        "/npc Двойник как {anyone}", "/reveal Гость",
        "/bio {anyone} хромает", "/table слухи\n1-3 шмон\n4 этап через [[2d6]]", "/time 1к4 мин",
        "/scene", "/scene Двор: {anyone}", "/scene Барак: все", "/scene +{anyone}",
        "/scene закрыть", "/export bbcode сцена Двор", "/away Седой до завтра",
        "/waiting {anyone} через 181 минуту", "/waiting все до завтра", "/due", "/due все снять",
        "/due все через 2 минуты", "/due продлить", "/settings дедлайн 182 минуты",
        "/settings тишина 21:05-21:15", "/check до субботы",
        "/timers 2м шмон\n/undo {number}\n/party",
    ),
}  # fmt: skip
_SYSTEMS = {
    "тюрячка": {
        "sheets": ("/char Лом, работяга, сил 20", "/char Седой, работяга, башка 10"),
        "hidden": f"/npc Тень, работяга, сил {HIDDEN_BONUS}",
        "player": (
            "/roll сила 60", "/roll башка", "/versus {anyone} сила", "/influence {anyone}",
            "/fight {own} {anyone}", "/fight против {anyone}", "/roll 2d6+сила", "/odds сила 60",
        ),
        "gm": (
            "/wound {anyone}", "/wound {anyone} 3", "/heal {anyone} 2", "/cold {anyone} 3",
            "/warm {anyone}", "/check все сила", "/fight Лом Седой Тень", "/roll Тень сила",
            "/offence {anyone} режим", "/weapon {anyone} заточка", "/attack Тень {anyone}",
            "/fight Лом Тень против Седой", "/fight стороны", "/wound {anyone} 1d4-1",
            "/fight все {anyone} из-за пайки до завтра",
            "/roll Тень d6+сила", "/settings слово сила Дурь", "/settings слово здоровье Шкура",
            "/settings слово", "/cell {anyone} на 2 минуты", "/release",
        ),
    },
    "ставки": {
        "sheets": ("/char Лом\nкласс: плут 2\nнавыки: взлом 2", "/char Седой, солдат 1"),
        "hidden": f"/npc Тень\nкласс: плут 1\nперки: Меткий +{HIDDEN_BONUS}",
        "player": ("/stake малая", "/stake большая", "/stake олл-ин", "/stake", "/reroll класс"),
        "gm": (
            "/check все большая", "/vitality {anyone} -2", "/sanity все -1", "/chapter", "/veto",
            "/level {anyone} +1", "/stake Тень малая +Меткий", "/vitality {anyone} -2d6",
            "/level {anyone} +1d20", "/roll Тень d6+Меткий", "/settings ставки 50 70 90",
            "/settings слово жс Кровь", "/settings ставки",
        ),
    },
    "своя": {
        "start": NEW_GAME,
        "sheets": ("/char Лом, воля 60", "/char Седой, сила 60"),
        "hidden": f"/npc Тень, внимательность {HIDDEN_STAT}",
        "player": (
            "/roll сила", "/roll ужас", "/roll ремонт", "/roll драка", "/reroll", "/odds ужас",
            "/versus {anyone} сила", "/versus {anyone} ужас", "/roll 2d6+хватка", "/rules",
            "/char внимательность 45",
        ),
        "gm": (
            "/check все ужас", "/check {anyone} ремонт трудно", "/track", "/roll Тень драка",
            "/здоровье {anyone} -4", "/здоровье {anyone} -2к6", "/track {anyone} здоровье =2",
            "/нервы все -3", "/удача все +1", "/hp {anyone} +3", "/time +15м", "/roll Тень ужас",
            "/roll Тень внимательность",
            "/char {anyone}, воля 20", "/rules файл", "/rules\n" + FILE,
            "/rules\n" + FILE.replace("Нервы", "Рассудок").replace("значение: 10", "значение: 4"),
        ),
    },
}  # fmt: skip
_NAMES = ("Лом", "Седой")
_SECRETS = (
    *("/secret note {}", "/secret roll к100 {}", "/secret item {own} +{}"),
    *("/whisper {}", "/whisper {own} {}"),
    *("/secret 2d6kh1[{}]", "/macro {} d6", "/secret choose {}, пусто"),
)


@dataclass
class Company:
    """A group, or a topic of its host's forum. Its GM and two players play nowhere else."""

    rig: object
    random: object
    system: str
    kind: str
    host: object = None
    marked_rolls: dict = field(default_factory=dict)  # The update's id, by the roll's reason.
    secrets: dict = field(default_factory=dict)  # Its owner, by the secret's marker.
    absences: list = field(default_factory=list)  # When the bot was kicked, and added again.
    presses: list = field(default_factory=list)  # With who pressed.
    leavers: list = field(default_factory=list)

    def __post_init__(self):
        telegram = self.rig.telegram
        self.gm, *self.players = map(telegram.user, ("Мастер", "Аня", "Боря"))
        if self.host:
            host = self.host
            self.chat, self.chat_ids, self.absences = host.chat, host.chat_ids, host.absences
            self.topics = [telegram.open_topic(self.chat, "Своя игра")]
            self.set_apart = host.set_apart = {DISPLACED, *self.topics}
            return
        self.set_apart = set()
        self.chat = telegram.group(self.system, self.kind, owner=self.gm)
        self.chat_ids = {self.chat.id}
        self.topics = [None]
        if self.kind == "forum":
            self.topics += (telegram.open_topic(self.chat, name) for name in ("Барак", "Двор"))

    @property
    def people(self):
        return [self.gm, *self.players]

    def owns(self, topic):
        return (topic in self.set_apart) == bool(self.host)

    @property
    def messages(self):
        homes = self.rig.journal.homes
        return [each for each in self.chat.messages if self.owns(homes.get(each, each.topic))]

    async def game_id(self, db):
        (record,) = (r for r in await games.of_chat(db, self.chat.id) if self.owns(r.topic))
        return record.id

    async def sit_down(self):
        words = _SYSTEMS[self.system]
        self.say(self.gm, words.get("start", f"/newgame {self.system}"))
        if self.host:
            await self.rig.pass_time(60, hops=6)
            offer = Player(self.rig, self.gm, self.chat).find("Только в этой теме")
            self.rig.telegram.press(offer[0], self.gm, offer[1])
        for player, sheet in zip(self.players, words["sheets"], strict=True):
            self.say(player, sheet)
        await self.rig.settle()
        self.say(self.gm, words["hidden"], private=True)
        for name in ("Гость", OFF_STAGE):
            self.say(self.gm, f"/secret npc {name}", private=True)

    def say(self, user, text, *, private=False, photo=None):
        chat = self.rig.telegram.private(user) if private else self.chat
        topic = None if private else self.random.choice(self.topics)
        return Player(self.rig, user, chat, topic).post(text, photo=photo)

    def command(self):
        user = self.random.choice([self.gm, *self.people])
        role = "gm" if user is self.gm else "player"
        line = self.random.choice(self.random.choice((_SHARED, _SYSTEMS[self.system]))[role])
        photo = picture() if line.endswith("портрет") and self.random.random() < 0.8 else None
        private = self.random.random() < 0.15
        self.say(user, line.format(**self._names(user)), private=private, photo=photo)

    def marked_roll(self):
        private = self.random.random() < 0.2
        if private or self.chat.bot_status != "kicked":
            reason = f"метка{len(self.rig.journal.updates)}я"
            self.say(self.random.choice(self.people), f"/roll к100 {reason}", private=private)
            self.marked_rolls[reason] = self.rig.journal.updates[-1][0]["update_id"]

    def secret(self):
        user, marker = self.random.choice(self.players), f"клад{len(self.rig.journal.updates)}я"
        lines = _SECRETS
        if self.random.random() < 0.2:
            user, lines = self.gm, (f"/item {OFF_STAGE} +{{}}", f"/roll {OFF_STAGE} к100 {{}}")
        self.secrets[marker] = user
        line = self.random.choice(lines).format(marker, **self._names(user))
        self.say(user, line, private=True)

    def passer_by(self):
        """Makes a character and leaves the group, so that the GM has to choose what to do."""
        if self.chat.bot_status != "kicked":
            user = self.rig.telegram.user("Прохожий")
            self.leavers.append(user)
            self.say(user, f"/char Прохожий {user.id}")
            self.rig.telegram.set_status(self.chat, user, "left", announced=True)

    def tap(self):
        """Mostly on the latest cards."""
        user, random = self.random.choice([self.gm, *self.people]), self.random
        seen = self.rig.telegram.private(user) if random.random() < 0.15 else self
        if cards := [m for m in seen.messages if m.buttons or m.force_reply]:
            self._answer(user, random.choice(cards if random.random() < 0.2 else cards[-2:]))

    def everyone_taps(self):
        """On the first rows of the newest card, which is how a round or a request gets played."""
        if cards := [message for message in self.messages if message.buttons]:
            for user in self.random.sample(self.people, 3):
                self._answer(user, cards[-1], rows=3)

    def _answer(self, user, card, rows=None):
        """Now and then a tap is doubled. Nobody reveals a secret."""
        if card.chat.bot_status == "kicked":
            return
        if card.force_reply:
            Player(self.rig, user, card.chat).post("нож", reply_to=card)
            return
        button = self.random.choice(self.random.choice(card.buttons[:rows]))
        if not any(
            word in button.label for word in ("Раскрыть", "Открыть", "Показать всем", "Вывести")
        ):
            for _ in range(self.random.choice((1, 1, 1, 2))):
                self.presses.append((user, self.rig.telegram.press(card, user, button)))

    def _names(self, user):
        own = _NAMES[self.players.index(user)] if user in self.players else _NAMES[0]
        anyone = self.random.choice((*_NAMES, *_NAMES, "Тень"))
        numbers = re.findall(r"№(\d+)", " ".join(m.text for m in self.messages[-6:])) or ["1"]
        return {"own": own, "anyone": anyone, "number": self.random.choice(numbers)}
