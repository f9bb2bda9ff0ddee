"""A long job as it is stored: the line that asked for it, to be read again when its turn comes."""

from pydantic import TypeAdapter

from domain.game.value import Value
from tgbot.engine.origin import Origin
from tgbot.game.cards import Card


class Promise(Value):
    id: str
    origin: Origin
    line: str
    title: str

    def begun(self) -> Card:
        return self._card(self._under_way("начинаю"))

    def advanced(self, percent: int) -> Card:
        return self._card(self._under_way(f"{percent}%"), refresh=True)

    def ended(self, *, well: bool) -> Card:
        text = f"✅ {self.title} · готово" if well else f"⚠️ {self.title} · не вышло"
        return self._card(text, refresh=True, final=True)

    def _under_way(self, how_far: str) -> str:
        return f"⏳ {self.title} · {how_far}\nЖдать не нужно: остальные команды работают."

    def _card(self, text: str, *, refresh: bool = False, final: bool = False) -> Card:
        return Card(text, key=f"job.{self.id}", chat_wide=True, refresh=refresh, final=final)


STORED = TypeAdapter(Promise)
