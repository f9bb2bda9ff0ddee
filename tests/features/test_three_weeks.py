"""A forum over three weeks: five players, three scenes, two games, a holiday and an outage.

It starts on Friday 6 March at 21:00 in Moscow, and the clock moves an hour at a time.
"""

from datetime import timedelta
from zoneinfo import ZoneInfo

MOSCOW = ZoneInfo("Europe/Moscow")
CAST = {"Лом": "Аня", "Седой": "Боря", "Щегол": "Вера", "Рик": "Глеб", "Берта": "Даша"}
GAME_OF = {"Барак": 1, "Двор": 1, "Переправа": 2}
NAMES_IN = {1: ("Лом", "Седой", "Щегол", "Кабан"), 2: ("Рик", "Берта")}


class Forum:
    def __init__(self, table):
        self.table, self.rung, self.is_down = table, [], False
        self.topics = {name: table.telegram.open_topic(table.chat, name) for name in GAME_OF}
        self.people = {"Аня": table.anya, "Боря": table.borya, "Вера": table.vera}
        self.people |= {name: table.player(name) for name in ("Глеб", "Даша", "Ведущая")}
        self.people["Мастер"] = table.gm

    def who(self, name, scene):
        return self.people[CAST.get(name, name)].at(topic=self.topics[scene])

    @property
    def now(self):
        return self.table.clock.now().astimezone(MOSCOW)

    async def until(self, day, hour):
        while (self.now.day, self.now.hour) < (day, hour):
            if self.is_down:
                self.table.clock.advance(3600)
                continue
            before = len(self.table.chat.messages)
            await self.table.skip(hours=1)
            self.rung += map(self._described, self.table.chat.messages[before:])

    def _described(self, message):
        scene = next(name for name, topic in self.topics.items() if topic == message.topic)
        called = [name for name, each in self.people.items() if each.user.id in message.mentions]
        kinds = "+".join(line.split()[1] for line in message.text.split("\n") if line[:1] == "⏰")
        return f"{self.now:%d %H:%M} {scene} {kinds.replace(':', '')} {' '.join(called)}"

    def latest(self, scene, text):
        cards = (each for each in self.table.chat.messages if each.topic == self.topics[scene])
        return [each for each in cards if text in each.text][-1]


async def test_each_reminder_comes_once_in_its_topic_and_by_day(forum):
    play = Forum(forum)
    barrack, yard = play.who("Мастер", "Барак"), play.who("Мастер", "Двор")
    ferry = play.who("Ведущая", "Переправа")
    began = play.now
    await barrack.say("/newgame тюрячка по переписке")
    await ferry.say("/newgame ставки по переписке")
    await ferry.tap("Только в этой теме")
    for name in CAST:
        await play.who(name, "Барак" if name in NAMES_IN[1] else "Переправа").say(f"/char {name}")
    await yard.say("/npc Кабан")
    await barrack.say("/scene Барак: Лом, Седой")
    await yard.say("/scene Двор: Щегол, Кабан")
    await ferry.say("/scene Переправа: Рик, Берта")
    await ferry.say("/settings дедлайн 2 дня")
    await ferry.say("/settings тишина 0-8")

    # The first week: one answers in time, one after a reminder, and one never.
    await barrack.say("/check все башка шмон до понедельника 21:00")
    await ferry.say("/check все малая держат мост до утра")
    await yard.say("/waiting Щегол до вторника 10:00")
    await play.until(7, 12)
    await play.who("Лом", "Барак").tap("Бросить", play.latest("Барак", "шмон"), dice=[70])
    await play.who("Рик", "Переправа").tap("Бросить", play.latest("Переправа", "мост"), dice=[70])
    await play.until(8, 19)
    await play.who("Берта", "Переправа").tap("Бросить", dice=[70])
    await play.until(10, 12)
    await barrack.tap("Бросить за него", play.latest("Барак", "Дедлайн прошёл"), dice=[30])
    await yard.tap("Продлить", play.latest("Двор", "Дедлайн прошёл"))
    await yard.tap("+2 дня")
    await play.until(12, 10)
    await play.who("Щегол", "Двор").tap("Пост готов")

    # The second: Боря is on holiday, and the bot is down from Monday night to Wednesday night.
    await play.who("Седой", "Барак").say("/away до 21 марта")
    await barrack.say("/check Лом Седой сила до субботы")
    await play.until(15, 12)
    await barrack.tap("Пропустить", play.latest("Барак", "Дедлайн прошёл"))
    await barrack.tap("Всех")
    await barrack.say("/check все прон до вт 15:00")
    await barrack.say("/waiting Лом до ср 18:00")
    await yard.say("/check Щегол хитр до четверга 11:00")
    await ferry.say("/waiting все")
    await play.until(17, 2)
    await forum.crash()
    play.is_down = True
    await play.until(19, 2)
    await forum.start()
    play.is_down = False

    # The third: a pause in one game only, Боря is back, and a fight.
    await play.until(20, 12)
    await ferry.say("/check Рик большая")
    await ferry.say("/pause")
    await play.until(22, 12)
    await barrack.say("/check Седой сила через 2 дня")
    await yard.say("/fight Щегол Кабан")
    await yard.say("/due до среды 20:00", reply_to=play.latest("Двор", "Раунд 1"))
    await yard.tap("Удар")
    await play.until(26, 15)
    await ferry.say("/resume")
    await play.until(27, 21)

    assert play.now - began == timedelta(weeks=3)
    assert play.rung == [
        "08 18:00 Переправа Напоминание Даша",
        "09 18:00 Барак Напоминание Боря",
        "09 21:00 Барак Дедлайн Мастер",
        "09 22:00 Двор Напоминание Вера",
        "10 10:00 Двор Дедлайн Мастер",
        "12 09:00 Двор Напоминание Вера",
        "14 21:00 Барак Напоминание Аня",
        "15 09:00 Барак Дедлайн Мастер",
        "19 08:00 Переправа Дедлайн Глеб Даша Ведущая",
        "19 09:00 Барак Дедлайн+Дедлайн Аня Мастер",
        "19 09:00 Двор Напоминание Вера",
        "19 11:00 Двор Дедлайн Мастер",
        "24 09:00 Барак Напоминание Боря",
        "24 12:00 Барак Дедлайн Мастер",
        "25 17:00 Двор Напоминание Вера",
        "25 20:00 Двор Дедлайн Мастер",
        "26 16:00 Переправа Дедлайн Глеб Ведущая",
    ]
    for message in forum.chat.messages:
        scene = next((name for name, id in play.topics.items() if id == message.topic), None)
        if scene and message.sender.is_bot:
            assert not any(name in message.text for name in NAMES_IN[3 - GAME_OF[scene]])
    await forum.assert_projections_match_the_log()
