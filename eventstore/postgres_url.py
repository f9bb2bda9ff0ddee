"""A Postgres address as libpq and hosting services spell it, put into asyncpg's terms.

asyncpg knows only some of libpq's parameters, and sends any other to the server as a setting.
"""

import re
import ssl
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import make_url

from eventstore.errors import BadParameter

_HOSTS = re.compile(r"([^/]*//(?:[^:/]*(?::[^@]*)?@)?)([^/?]*)(.*)", re.DOTALL)
_FILES = ("sslrootcert", "sslcrl", "sslcert", "sslkey")
_READ_BY_ASYNCPG = {
    *("host", "port", "dbname", "database", "user", "password", "passfile", "service"),
    *("sslmode", "sslnegotiation", "sslpassword", *_FILES),
    *("ssl_min_protocol_version", "ssl_max_protocol_version"),
    *("target_session_attrs", "krbsrvname", "gsslib"),
}
# These tune a client or a pool that the bot does not use. It watches its connections by itself.
_IGNORED = {
    *("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"),
    *("tcp_user_timeout", "load_balance_hosts", "client_encoding", "fallback_application_name"),
    *("channel_binding", "gssencmode", "gssdelegation", "sslcompression", "sslsni", "sslcertmode"),
    *("min_protocol_version", "max_protocol_version"),
    *("pgbouncer", "connection_limit", "pool_timeout", "socket_timeout", "statement_cache_size"),
    *("supa", "uselibpqcompat"),
}
_ENCRYPTED = ("require", "verify-ca", "verify-full")
_SSL_MODES = {
    **dict.fromkeys(("true", "1", "on", "no-verify"), "require"),
    **dict.fromkeys(("false", "0", "off"), "disable"),
    **{mode: mode for mode in ("disable", "allow", "prefer", *_ENCRYPTED)},
}
# Any other value asks for a protection that asyncpg lacks, or for a server that takes no writes.
_ALLOWED = {
    "connect_timeout": r"-?\d+",
    "port": r"\d+(,\d+)*",
    "gssencmode": "disable|prefer",
    "sslcertmode": "allow|disable",
    "sslnegotiation": "postgres|direct",
    "target_session_attrs": "any|primary|read-write",
    **dict.fromkeys(("require_auth", "requirepeer", "sslcrldir", "replication", "hostaddr"), ""),
}


class Address(NamedTuple):
    dsns: list[str]  # One for each host, in the order to try them.
    connect_seconds: int  # For each host. 0 if it is left to us.
    tls: ssl.SSLContext | None
    schema: str | None
    settings: list[str]  # The names of the parameters that only the server can judge.


def read_address(address: str) -> Address:
    """Raises `BadParameter`, or what `make_url` does."""
    parts = _HOSTS.fullmatch(address)
    if parts is None:
        raise ValueError("not an address")
    urls = [make_url(parts[1] + host + parts[3]) for host in parts[2].split(",")]
    query = {name: values[-1] for name, values in urls[0].normalized_query.items()}
    for name, value in query.items():
        if not re.fullmatch(_ALLOWED.get(name, "(?s).*"), value):
            raise BadParameter(name)
    query = {name: value for name, value in query.items() if name not in _IGNORED}
    seconds, schema = int(query.pop("connect_timeout", 0)), query.pop("schema", None)
    tls = _take_tls(query)
    if len(urls) > 1 and query.get("target_session_attrs", "any") == "any":
        query["target_session_attrs"] = "read-write"
    dsns = [url.set(drivername="postgresql", query=query).render_as_string(False) for url in urls]
    return Address(dsns, max(seconds, 0), tls, schema, sorted(query.keys() - _READ_BY_ASYNCPG))


def _take_tls(query: dict[str, str]) -> ssl.SSLContext | None:
    """Leaves in the query what asyncpg can do by itself, and gives a context for the rest."""
    for name in ("ssl", "sslmode"):
        if name in query and query[name].lower() not in _SSL_MODES:
            raise BadParameter(name)
    if mode := query.pop("ssl", None):
        query.setdefault("sslmode", mode)
    if "sslmode" in query:
        query["sslmode"] = _SSL_MODES[query["sslmode"].lower()]
    trusts_system = query.get("sslrootcert") == "system"
    if trusts_system:
        del query["sslrootcert"]
        if query.setdefault("sslmode", "verify-full") not in _ENCRYPTED:
            raise BadParameter("sslrootcert")
    if query.get("sslmode") in _ENCRYPTED:
        for name in _FILES:
            if name in query and not Path(query[name]).is_file():
                raise BadParameter(name)
    if not trusts_system:
        return None
    # Anyone can get a certificate that the system trusts, so the host's name is always checked.
    context = ssl.create_default_context()
    context.set_alpn_protocols(["postgresql"])
    if "sslcert" in query:
        context.load_cert_chain(query["sslcert"], query.get("sslkey"), query.get("sslpassword", ""))
    return context
