"""What is said under an old action that has been corrected, wherever it is retold."""

from domain.game.fold import HistoryCorrected
from domain.game.notebook import NoteChange
from domain.game.rolls import RollAdjusted
from domain.game.standing import Standing
from tgbot.game.russian import action_number

UNDONE = "Позже отменено"
_MOST_NAMED = 5


def remark_on(standing: Standing) -> str:
    """Empty for an action that stands as it was."""
    if undoer := standing.undoer:
        if standing.replaced:
            return f"✏️ Исправлено поправкой {action_number(undoer.number)}"
        # Someone else's secret may have taken this one along.
        is_known = not undoer.secret or undoer.confidants >= standing.action.confidants
        reason = "".join(each.reason for each in undoer.all(HistoryCorrected))
        return f"{UNDONE}: {reason}" if reason and is_known else UNDONE
    if not standing.amenders:
        return ""
    numbers = [action_number(each.number) for each in standing.amenders[-_MOST_NAMED:]]
    if standing.amenders[-1].first(NoteChange):
        return f"🗑 Удалено: {numbers[-1]}" if standing.void else f"✏️ Переписано: {numbers[-1]}"
    if standing.void:
        return f"Не в счёт: {numbers[-1]}"
    adjusted = "поправками" if len(numbers) > 1 else "поправкой"
    how = adjusted if standing.amenders[-1].first(RollAdjusted) else "мастером"
    return f"✏️ Исправлено {how} {', '.join(numbers)}"
