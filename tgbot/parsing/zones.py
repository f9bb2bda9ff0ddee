"""Time zones by the cities that people name them after."""

CITIES = {
    "Europe/Kaliningrad": ("Калининград",),
    "Europe/Moscow": ("Москва", "мск", "Петербург", "Питер"),
    "Europe/Samara": ("Самара",),
    "Asia/Yekaterinburg": ("Екатеринбург", "екб"),
    "Asia/Omsk": ("Омск",),
    "Asia/Novosibirsk": ("Новосибирск",),
    "Asia/Krasnoyarsk": ("Красноярск",),
    "Asia/Irkutsk": ("Иркутск",),
    "Asia/Yakutsk": ("Якутск",),
    "Asia/Vladivostok": ("Владивосток",),
    "Asia/Magadan": ("Магадан",),
    "Asia/Kamchatka": ("Камчатка",),
    "Europe/Minsk": ("Минск",),
    "Europe/Kyiv": ("Киев",),
    "Asia/Almaty": ("Алматы",),
    "Asia/Tbilisi": ("Тбилиси",),
    "Asia/Yerevan": ("Ереван",),
    "Europe/Berlin": ("Берлин",),
}


def zone_name(zone: str) -> str:
    if zone.startswith("Etc/GMT") and len(zone) > len("Etc/GMT"):
        return f"UTC{-int(zone.removeprefix('Etc/GMT')):+}"
    return CITIES.get(zone, (zone,))[0]
