"""The failures that an operator can cause or mend, each worded as one line."""

import errno
import re

from eventstore import errors
from eventstore.backup import NotEmpty, NothingToBackUp
from eventstore.backup_file import Damaged, NewerBackup, NotABackup
from tgbot.chronicle.importing.reader import BadLog
from tgbot.settings import EXPECTED, SetupError

_POOLER = "перед Postgres стоит PgBouncer или другой пул в режиме транзакций"
_GO_DIRECT = (
    "Через него не держится блокировка, которая не даёт запустить второго бота. "
    "Укажите в DATABASE_URL сам сервер или пул в режиме сессий (pool_mode = session)."
)
_DISK_FULL = "кончилось место на диске"
_DISK_FAILS = "диск не принимает запись, на нём кончилось место или он неисправен"
_ADVICE = {
    _POOLER: _GO_DIRECT,
    **dict.fromkeys((_DISK_FULL, _DISK_FAILS), "Освободите место на диске с базой."),
}
_SENTENCES: dict[type[Exception], str] = {
    SetupError: "{}",
    BadLog: "Журнал не принят. {}",
    errors.BadParameter: "Ошибка в настройке DATABASE_URL: параметр {} не поддерживается "
    "или задан неверно. Исправьте или уберите его.",
    errors.SharedSessions: f"База недоступна: {_POOLER}. {_GO_DIRECT}",
    errors.BadDatabaseUrl: f"Ошибка в настройке DATABASE_URL: {EXPECTED['DATABASE_URL']}.",
    errors.NewerDatabase: "База создана более новой версией Сотки и оставлена как есть. "
    "Обновите бота.",
    errors.AlreadyRunning: "С этой базой уже работает другой бот. Сначала остановите его.",
    errors.UnknownEvent: "В журнале игры есть запись, незнакомая этой версии Сотки ({}). "
    "Обновите бота.",
    errors.Rejected: "База отклонила запись: {}.",
    NothingToBackUp: "В базе нет данных Сотки. Проверьте DATABASE_URL и SOTKA_DATA_DIR.",
    NotABackup: "Это не резервная копия Сотки. Журнал одной игры загружает sotka import.",
    Damaged: "Копия обрезана или изменена. Ничего не восстановлено.",
    NewerBackup: "Копия сделана более новой версией Сотки. Обновите бота.",
    NotEmpty: "В базе уже есть игры, а восстанавливать можно только в пустую. "
    "Укажите другую в DATABASE_URL или SOTKA_DATA_DIR.",
}
# By what Postgres, SQLite and the system say.
_STORAGE_CAUSES = {
    r"prepared statement .* exist|statement pooling": _POOLER,
    r"password authentication|role .* does not exist": "Postgres не принял имя или пароль",
    r"database .* does not exist": "в Postgres нет базы с таким именем",
    r"Connect call failed|Timeout|Errno 111": "сервер Postgres не отвечает",
    r"Errno -\d|nodename|getaddrinfo": "имя сервера Postgres не найдено",
    r"read-only transaction|target attribute": "сервер Postgres доступен только для чтения",
    r"permission denied|must be owner": "у пользователя Postgres не хватает прав",
    r"SSL|certificate": "не удалось установить защищённое соединение с Postgres",
    r"not a database|malformed": "файл базы повреждён или это не SQLite",
    r"disk is full|No space left|quota exceeded|could not extend file": _DISK_FULL,
    r"disk I/O error": _DISK_FAILS,
    r"unable to open|readonly|Errno (2|13|17|20|30)\]": "в папку с данными нельзя писать",
}
_FILE_CAUSES = {
    errno.ENOENT: "нет такого файла или папки",
    errno.ENOTDIR: "нет такой папки",
    errno.EISDIR: "это папка, а нужен файл",
    errno.EEXIST: "такой файл уже есть, выберите другое имя",
    errno.EACCES: "не хватает прав",
    errno.EROFS: "диск доступен только для чтения",
    errno.ENOSPC: _DISK_FULL,
}


def explain(error: BaseException) -> str | None:
    """None for a fault of ours, which deserves its traceback."""
    if isinstance(error, BaseExceptionGroup):
        return next(filter(None, map(explain, error.exceptions)), None)
    line = _sentence(error)
    return line and " ".join(line.split())


def _sentence(error: BaseException) -> str | None:
    if isinstance(error, errors.StorageError):
        causes = (cause for sign, cause in _STORAGE_CAUSES.items() if re.search(sign, str(error)))
        cause = next(causes, "ошибка чтения или записи")
        advice = _ADVICE.get(cause, "Проверьте DATABASE_URL и SOTKA_DATA_DIR.")
        return f"База недоступна: {cause} ({error}). {advice}"
    if isinstance(error, OSError):
        cause = _FILE_CAUSES.get(error.errno or 0, error.strerror or str(error))
        return f"{error.filename or 'Ошибка'}: {cause}."
    sentences = (sentence for kind, sentence in _SENTENCES.items() if isinstance(error, kind))
    return next(sentences, "").format(error) or None
