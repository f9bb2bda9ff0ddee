"""A call's parameters, read and checked as the Bot API server does."""

import json
import re
from collections.abc import Mapping
from typing import Any

from tgbot.sandbox.emulator.entities import tidy, utf16_length
from tgbot.sandbox.emulator.errors import Json, bad_request
from tgbot.sandbox.emulator.html import parse_html
from tgbot.sandbox.emulator.model import User

MAX_RAW_TEXT_BYTES = 32768
MAX_TEXT = 4096
MAX_CAPTION = 1024
MAX_BUTTON_DATA_BYTES = 64
MAX_ROW = 8
MAX_BUTTONS = 100
_BUTTON_ACTIONS = {"callback_data", "url", "disabled", "copy_text", "web_app", "login_url"}
_LINK = re.compile(r"https?://\S|\w\.(?:com|org|net|ru|me)\b")
_INLINE_QUERIES = {"switch_inline_query", "switch_inline_query_current_chat"}


class Params(dict[str, Any]):
    """A form spells every value as a string; a JSON body does not."""

    def number(self, name: str, default: int = 0) -> int:
        try:
            return int(self.get(name, default))
        except (TypeError, ValueError):
            return default

    def flag(self, name: str) -> bool:
        return str(self.get(name)).lower() in ("true", "1")

    def nested(self, name: str) -> Any:
        value = self.get(name)
        try:
            return json.loads(value) if isinstance(value, str) else value
        except ValueError:
            raise bad_request(f"can't parse {name.replace('_', ' ')} JSON object") from None

    def text(self, users: Mapping[int, User]) -> tuple[str, list[Json]]:
        text, entities = self._formatted("text", "entities", users)
        if not text:
            raise bad_request("message text is empty")
        # The backend's unit is unknown, so count in the stricter one.
        if utf16_length(text) > MAX_TEXT:
            raise bad_request("message is too long")
        return text, entities

    def caption(self, users: Mapping[int, User]) -> tuple[str, list[Json]]:
        text, entities = self._formatted("caption", "caption_entities", users)
        if utf16_length(text) > MAX_CAPTION:
            raise bad_request("message caption is too long")
        return text, entities

    def previews(self, text: str, entities: list[Json]) -> bool:
        has_link = _LINK.search(text) or any(each["type"] == "text_link" for each in entities)
        options = Params(self.nested("link_preview_options") or {})
        return bool(has_link) and not options.flag("is_disabled")

    def markup(self, *, private: bool) -> Json:
        markup: Json = self.nested("reply_markup") or {}
        if "inline_keyboard" not in markup:
            return markup
        rows = [row for row in markup.pop("inline_keyboard") if row]
        if sum(map(len, rows)) > MAX_BUTTONS or any(len(row) > MAX_ROW for row in rows):
            raise bad_request("reply markup is too long")
        for row in rows:
            for button in row:
                _check_button(button, private=private)
        return markup | {"inline_keyboard": rows} if rows else markup

    def _formatted(
        self, text_field: str, entities_field: str, users: Mapping[int, User]
    ) -> tuple[str, list[Json]]:
        text = str(self.get(text_field, ""))
        if len(text.encode(errors="replace")) > MAX_RAW_TEXT_BYTES:
            raise bad_request("text is too long")
        mode = str(self.get("parse_mode") or "").lower()
        if mode == "html":
            return tidy(*parse_html(text), users)
        if mode:
            raise bad_request("unsupported parse_mode")
        entities = self.nested(entities_field) or []
        for entity in entities:
            if (end := entity["offset"] + entity["length"]) > utf16_length(text):
                raise bad_request(
                    f"entity beginning at UTF-16 offset {entity['offset']} "
                    f"ends after the end of the text at UTF-16 offset {end}"
                )
        return tidy(text, entities, users)


def _check_button(button: Json, *, private: bool) -> None:
    if not button.get("text") or (_BUTTON_ACTIONS | _INLINE_QUERIES).isdisjoint(button):
        raise bad_request(
            "can't parse inline keyboard button: Text buttons are unallowed in the inline keyboard"
        )
    data = button.get("callback_data")
    if data is not None and not 0 < len(data.encode()) <= MAX_BUTTON_DATA_BYTES:
        raise bad_request("BUTTON_DATA_INVALID")
    if "web_app" in button and not private:
        raise bad_request("BUTTON_TYPE_INVALID")
