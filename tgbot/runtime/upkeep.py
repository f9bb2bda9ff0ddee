"""Bringing what is derived from the games' logs up to date, after an upgrade or a restore."""

import logging

from eventstore import games, rebuild, tallies
from eventstore.database import Database
from eventstore.log import log_of
from tgbot.engine.background import sparing_others
from tgbot.game.catalogue import Catalogue

log = logging.getLogger(__name__)


async def bring_up_to_date(db: Database, catalogue: Catalogue) -> None:
    """Before play, or a long game's first command would hold up every chat to read its log."""
    stale, lagging = await rebuild.with_old_snapshots(db), await tallies.lagging(db)
    if not stale and not lagging:
        return
    log.info("Bringing %d games up to date", len(stale | lagging))
    systems = {key: each.system for key, each in catalogue.presenters.items()}
    for record in await games.every_game(db):
        if record.system in systems and record.id in stale:
            await sparing_others(rebuild.renew_snapshots, log_of(db, record, systems))
        if record.system in systems and record.id in lagging:
            await sparing_others(tallies.catch_up, log_of(db, record, systems))
