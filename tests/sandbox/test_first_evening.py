"""Each system from an empty chat to a finished fight or conflict, typing only names."""

import pytest
from playwright.async_api import expect

from tgbot.sandbox.practice.scenes import ANYA, BORIS, GM

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def create(phone, person, name):
    await phone.become(person)
    await phone.tap("Создать персонажа")
    await phone.say(name)
    await expect(phone.last).to_contain_text(f"{name} · новый персонаж")


async def test_a_prison_fight_is_played_to_its_end_by_taps(practice, phone):
    await phone.open("empty")
    await phone.tap("Тюрячка")
    await create(phone, ANYA, "Лом")
    await phone.tap("Силище")
    await phone.tap("+20")
    await create(phone, BORIS, "Седой")
    await phone.pick("/roll")

    await phone.become(GM)
    await phone.pick("/fight")
    for label in "Лом", "Седой", "Начать бой":
        await phone.tap(label)
    for move in "Удар", "Повторить", "Повторить":
        # Лом hits and wounds, Седой misses.
        practice.cup.faces = [70, 70, 20]
        for person in ANYA, BORIS:
            await phone.become(person)
            await phone.tap(move)

    story = await phone.chat_text()
    assert "Седой · Здоровье: −2 → −3" in story
    assert "Бой окончен" in story
    assert not phone.cut_labels


async def test_a_stakes_conflict_is_won_on_a_reroll_by_taps(practice, phone):
    await phone.open("empty")
    await phone.tap("Ставки")
    await create(phone, ANYA, "Берта")
    await phone.tap("Изменить лист")
    await phone.tap("Класс")
    await phone.say("воин")

    practice.cup.faces = [12, 87]
    await phone.pick("/stake")
    await phone.tap("Большая")
    await expect(phone.last).to_contain_text("Провал")
    await phone.tap("Класс")

    card = phone.messages.filter(has_text="🎲 12")
    for outcome in "🎲 87", "Успех", "Пул: 0/1":
        await expect(card).to_contain_text(outcome)
    await expect(card.get_by_role("button", name="Принять")).to_have_count(0)
    assert not phone.cut_labels
