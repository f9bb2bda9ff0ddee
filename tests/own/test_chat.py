"""A game by a GM's own rules, through the real bot."""

import re
from pathlib import Path

from tests.chronicle.logfiles import exported, first, rechained, records
from tests.own.station import FILE, NEW_GAME
from tests.support.chats import elsewhere
from tgbot.own.reading.book import read_rulebook
from tgbot.own.ready import READY, ready_made

UPLOAD = ("станция.txt", FILE.replace("\n", "\r\n").encode("cp1251"))


async def test_a_free_game_goes_from_the_greeting_to_a_judged_roll_by_taps(table):
    gm, anya = table.gm, table.anya
    assert (await gm.say("/start")).labels == ["Тюрячка", "Ставки", "Свободная"]
    assert (await gm.tap("Свободная")).labels[:-1] == [ready_made(key).title for key in READY]
    await gm.tap("2к6")
    await anya.tap("Создать персонажа")
    await anya.answer("Ива")
    await anya.tap("Вписать характеристику")
    await anya.answer("ловкость 2")
    await anya.tap("Бросок")
    rolled = await anya.tap("Ловкость 2 · 83%", dice=[3, 4])
    assert "🎲 3 + 🎲 4 +2 Ловкость = 9" in rolled and "✅ Успех с ценой" in rolled

    forms = {
        "/npc Агент 47, сила воли -1, ловк 1, здоровье 8": "воли: −1\nЛовкость: 1\nЗдоровье: 8/8",
        "/npc Тролль сила 3 ум -1": "Тролль · новый НПС · №6\nСила: 3\nУм: −1\nЗдоровье: 6/6",
        "/npc Мира\nРодилась в 1990\nНавыки: взлом 2, стрельба +1\n• Харизма — 3\nСлужила 5 лет": (
            "Взлом: 2\nСтрельба: 1\nХаризма: 3\nЗдоровье: 6/6"
        ),
        "/npc Крыса x2": "Крыса-Б · новый НПС\nЗдоровье: 6/6",
    }
    for form, sheet in forms.items():
        assert sheet in await gm.say(form)
    assert "на листе нет числа «Взлом»" in await anya.say("/roll взлом")
    assert "🎲 1 + 🎲 1 +1 от мастера = 3" in await gm.say("/roll Крыса-А +1", dice=[1, 1])


async def test_rules_come_as_a_caption_a_reply_or_the_lines_below(table):
    with_a_command = FILE.replace("пошло не так.", "пошло не так. /roll [[2к6]]")
    indented = FILE.replace("  ", "\t")
    ways = (
        lambda gm: gm.say("/newgame", document=UPLOAD),
        lambda gm: gm.say("/игра свободная", reply_to=gm.post("", document=UPLOAD)),
        lambda gm: gm.say("/newgame", reply_to=gm.post(FILE)),
        lambda gm: gm.say(f"/newgame\n{with_a_command}"),
        lambda gm: gm.say(f"/newgame по переписке\n```yaml\n{indented}```"),
    )
    for way in ways:
        gm = elsewhere(table.gm)
        assert "Игра «Станция» началась" in await way(gm)
        sent = (await gm.say("/rules файл")).card.document
        assert read_rulebook(sent.content).rolls == read_rulebook(FILE).rolls
    assert not await table.events("RollMade")

    faulty = await table.gm.say(NEW_GAME.replace("Нервы = 0", "Нерви = 0").replace("от: 1", "т: 1"))
    assert "строка 7:" in faulty and "строка 32: нет шкалы «Нерви»" in faulty
    assert "64 КБ" in await table.gm.say("/newgame", document=("r.yaml", b"#" * 70_000))
    assert "Игры в этом чате пока нет" in await table.gm.say("/party")
    assert "«Часть 1: Побег» (Тюрячка)" in await table.gm.say("/newgame тюрячка Часть 1: Побег")


async def test_a_roll_is_read_as_people_type_it(base):
    rolls = {
        "/roll внимательность +10 ищу следы": "следы · №5\n🎲 50\nВнимательность 55, +10 от",
        "/бросок на внимат": "Рик · Внимательность",
        "/r выдержку": "Рик · Воля",
        "/roll ищу следы внимательность": "Рик · Внимательность · ищу следы",
        "/roll внимательность ужас как темно": "Рик · Внимательность · ужас как темно",
        "/roll ужас сила покидает меня": "Рик · Ужас · сила покидает меня",
        "/roll ужас внимательность": "Рик · Ужас (Внимательность)",
        "/roll здоровье +50": "Здоровье 10, +50 от игрока",
        "/внимательность +5": "Внимательность 55, +5 от игрока",
        "/Ужас": "Рик · Ужас",
        "Крадусь. [[ужас]]": "Рик · Ужас",
    }
    for line, card in rolls.items():
        assert card in await base.anya.say(line, dice=[50]), line
    mended = await base.anya.say("/roll ремонт сила трудно -1", dice=[4, 6])
    assert "итог 11 ≥ сложность 11" in mended
    not_rolled = {
        "/roll сила 60": "не бывает сложности",
        "/roll драка +1": "не бывает поправок",
        "/roll драка сила": "не зависит от характеристики",
        "/roll сила воля": "одна характеристика",
        "/roll ремонт сила": "Какая сложность?",
        "/roll ремонт сила 40": "Что значит 40?",
        "/roll d100 сила": "по правилам или просто кубики",
        "/roll сила против Берты": "Соперник тоже бросает",
        "/roll Берта сила": "не ваш персонаж",
    }
    for line, cause in not_rolled.items():
        answer = await base.anya.say(line)
        assert cause in answer and "🎲" not in answer, line
    assert "Отлично: 13%\n✅ Успех: 42%" in await base.anya.say("/odds внимательность")


async def test_a_request_is_set_by_taps_and_its_failure_rerolled(base):
    gm, anya = base.gm, base.anya
    await gm.say("/check Рик")
    await gm.tap("Ремонт…")
    await gm.tap("Сила 40")
    assert gm.find("Трудно · 28%")
    await gm.tap("Сложность…")
    assert "Бросить · 72%" in (await gm.answer("8")).labels
    assert "Это он?" in await anya.say("/roll ремонт сила легко")
    await gm.say("/check все ужас до завтра")
    await anya.tap("Бросить", dice=[70, 3])
    assert "не ваш" in (await base.borya.tap("Переброс: Удача −1 · 60%")).popup
    again = await anya.tap("Переброс", dice=[5])
    assert "Нервы: 9/12 → 12/12" in again and "Рик · ✅ Спокойствие" in again
    assert "другой бросок" in (await anya.tap("Переброс")).popup


async def test_a_reroll_in_reply_to_several_cards_asks_which(base):
    both = (await base.anya.say("/roll к6\n/roll к20")).card
    assert "несколько действий" in await base.anya.say("/reroll", reply_to=both)


async def test_tracks_are_moved_by_any_of_their_names(base):
    orders = {
        "/track Рик здоровье -3 упал": "Здоровье: 10/10 → 7/10 · упал",
        "/шкала здоровье Рику =6": "7/10 → 6/10",
        "/track Рик -1 здоровье": "6/10 → 5/10 · №7\n⚠️ Рик · состояние: Ушиб (−10)",
        "/hp Рик +1": "состояние прошло: Ушиб",
        "/запас сил Рика =8/12": "6/10 → 8/12",
        "/нервы Рик -1, Берта -2, удача -1": "Берта · Удача: 2/2 → 1/2",
        "/track Рик время -1": "Время: 4/4 → 3/4",
        "/нервы все полностью": "Берта · Нервы: 6/8 → 8/8",
        "/track Рик мана -2": "Шкалы «мана» в правилах нет",
        "/время +1м": "Игровое время",
        "/здоровье Рик 3": "Отнять, прибавить или поставить ровно?",
        "/settings слово нервы Рассудок": "Нервы → Рассудок",
        "/рассудок Рик -1": "Рассудок: 12/12 → 11/12",
    }
    for line, card in orders.items():
        assert card in await base.gm.say(line), line
    assert "только мастер" in await base.anya.say("/здоровье Рик +1")
    assert "через 20 мин" in await base.gm.say("/здоровье Рик -2к6", dice=[6, 6])
    assert "☠️ Рик" in await base.wait(20)
    assert "снова среди живых" in await base.gm.tap("Успели")
    await base.gm.say("/sheet Рик")
    await base.gm.tap("Мастеру")
    assert "через 20 мин" in await base.gm.tap("Пустить срок")
    assert "Рик · Рассудок" in await base.gm.say("/history Рик шкалы рассудок")


async def test_a_pasted_sheet_changes_nothing_and_a_new_one_is_read_whole(base):
    await base.gm.say("/здоровье Рик -6")
    sheet = (await base.anya.say("/sheet")).text
    assert "Ничего не изменилось" in await base.anya.say(f"/char {sheet}")
    made = await base.vera.say("/char Имя: Ива\n• Выдержка — 75\nВнимательность: 45%\nЛовкость: 3")
    assert "Внимательность: 45\nВоля: 75" in made and "Нервы: 15/15" in made
    assert "в описание: «Ловкость: 3»" in made


async def test_changing_the_rules_shows_the_difference_and_stales_what_is_gone(base):
    gm, anya = base.gm, base.anya
    pad = (await gm.say("/pad")).card
    gone, kept = (anya.find(label, pad) for label in ("Внимательность", "Ужас"))
    await gm.say("/check Рик внимательность")
    file = FILE.replace("  Внимательность: 30\n", "").replace("значение: 10", "значение: 5")
    document = ("новые.yaml", file.encode())
    assert "только мастер" in await anya.say("/rules", document=document)
    assert "те же правила" in await gm.say("/rules", document=UPLOAD)
    await gm.say("/rules", document=document)
    asked = await gm.private.say("/rules", document=document)
    assert "➖ Внимательность" in asked and "Наибольшее: 10 → 5" in asked
    assert "Рик · Здоровье: 10/10 → 5/5 · ⚠️ Ушиб" in asked
    assert "Правила изменены" in await gm.private.tap("Да, сменить")
    assert "уже менялись" in (await gm.tap("Да, сменить")).popup
    assert "устарела" in (await anya.press(*gone)).popup
    assert "больше нет" in (await anya.tap("Бросить")).popup
    assert "−10 Ушиб" in await anya.press(*kept, dice=[1])
    assert "Вне правил: Внимательность 55" in await anya.say("/sheet")
    assert (await anya.say("/rules файл")).card.document.content.decode() == file
    await gm.say("/undo 6")
    assert "Внимательность: 55" in await anya.say("/sheet")
    assert (await anya.say("/rules файл")).card.document.content.decode() == FILE.strip()


async def test_a_files_words_stay_text_and_fit_their_buttons(table):
    names = ("Внимательность", "Здоровье", "Удача", "ужас", "Без сознания", "Провал")
    file = FILE
    for name in names:
        file = file.replace(name, f"{name} очень длинное имя вот так ещё"[:39].strip())
    file = file.replace("Дрожь", "'<b>Дрожь</b> & {0}'").replace("Зимовка,", "<i>Зимовка</i>")
    gm = table.gm
    assert "<i>Зимовка</i>" in await gm.say("/newgame", document=("r.yaml", file.encode()))
    await gm.private.say("/secret npc Невидимка")
    await gm.private.say("/reveal Невидимка")
    await table.anya.say("/char Рик")
    for line in (
        "/pad",
        "/roll Рик",
        "/track",
        "/rules",
        "/versus Рик Невидимка",
        "/settings слово",
    ):
        assert (await gm.say(line)).labels
    assert "<b>Дрожь</b> & {0}" in await gm.say(
        "/roll Рик ужас очень длинное имя вот так ещё", dice=[99, 1]
    )
    await gm.say("/hp Невидимка =0")
    await table.wait(20)
    assert "снова среди живых" in await gm.tap("Успели")
    page = (await gm.say("/export html")).card.document.content.decode()
    assert "&lt;b&gt;Дрожь" in page and "<b>Дрожь" not in page


async def test_a_game_is_told_again_and_moves_with_its_rules(base):
    gm = base.gm
    await gm.private.say("/npc Тень, сила 77, здоровье 777")
    assert "🎲" not in (await gm.say("/roll Тень драка", dice=[1, 2, 3])).card.text
    await gm.say("/fair")
    await base.anya.say("/roll ужас")
    await gm.say("/track Рик нервы -к4")
    assert "Рик · Ужас" in await gm.say("/replay 8")
    assert "↳ Нервы: 12 →" in await gm.say("/session конец")
    assert "Нервы" in (await gm.say("/export html")).card.document.content.decode()
    await base.assert_projections_match_the_log()


async def test_an_exported_log_carries_the_rules_and_a_forged_one_is_refused(base):
    padded = FILE + "# заметка на полях\n" * 900
    await base.gm.say(
        "/rules", document=("r.yaml", padded.replace("Сила: 40", "Сила: 60").encode())
    )
    await base.gm.tap("Да, сменить")
    await base.gm.private.say("/npc Тень")
    for line in ("/roll Тень драка", "/versus Рик Тень ужас", "/adjust кубик 1 8 +5", "/fair"):
        await base.gm.say(line)
    for log in [await exported(asker) for asker in (base.gm, base.gm.private)]:
        host = elsewhere(base.gm)
        assert "перенесена" in await host.say("/import", document=("log.jsonl", log))
        assert "Сила 60" in await host.say("/roll Рик сила", dice=[1])
    assert (await host.say("/rules файл")).card.document.content.decode().endswith("на полях\n")
    lines = records(log)
    first(lines, "RulesChosen")[0]["data"]["rules"]["states"][1]["countdown"]["length"] = "-PT1S"
    endless = rechained(lines)
    assert "Журнал не загружен" in await elsewhere(base.gm).say("/import", document=("l", endless))


async def test_a_topics_game_scenes_and_absences_work_by_its_own_rules(forum):
    gm = forum.gm.at(topic=forum.telegram.open_topic(forum.chat, "Станция"))
    await forum.gm.say("/newgame тюрячка")
    await gm.say("/newgame свободная")
    await gm.tap("Только в этой теме")
    assert "началась" in await gm.tap("к20")
    for player, name in ((forum.anya, "Рик"), (forum.borya, "Берта"), (forum.vera, "Ива")):
        await player.at(topic=gm.topic).say(f"/char {name}, сила 2")
    await gm.say("/scene Шлюз: Рик, Берта")
    await gm.say("/away Берта до 10 апреля")
    asked = await gm.say("/check все сила трудно через 2 дня")
    assert "⏳ Рик · 40%" in asked and "⏳ Берта" not in asked and "Ива" not in asked
    assert "Это не срок" in asked.labels
    other = forum.gm.at(topic=forum.telegram.open_topic(forum.chat, "Другая"))
    await other.say("/newgame", document=UPLOAD)
    assert "«Станция» началась" in await other.tap("Только в этой теме")


async def test_the_guides_examples_are_accepted(table):
    guide = (Path(__file__).parents[2] / "docs/own-rules.md").read_text("utf-8")
    file = re.search(r"```yaml\n(название: Экспедиция.*?)```", guide, re.DOTALL)[1]
    section = guide.partition("## За столом")[2].partition("## Готовые")[0]
    await table.gm.say(f"/newgame\n{file}")
    for line in re.findall(r"`(/\w+ [^`]+)`", section):
        by_player = line.startswith(("/char", "/roll", "/odds", "/versus"))
        answer = await (table.anya if by_player else table.gm).say(line)
        assert answer and not answer.card.reply_to and "Отмена" not in answer.labels, line


async def test_the_most_deeply_nested_condition_can_be_imported(table):
    condition = "Здоровье = 1"
    for _ in range(10):
        condition = f"1 > 2 или 2 > 1 и ({condition})"
    await table.gm.say("/newgame\n" + FILE.replace("Нервы = 0", condition))
    log = await exported(table.gm)
    assert "перенесена" in await elsewhere(table.gm).say("/import", document=("log.jsonl", log))
