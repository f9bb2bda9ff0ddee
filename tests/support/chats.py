"""What happens to the chats around a `Table`, and what each of them is shown."""


def elsewhere(player):
    """The same person in a new group, which they own."""
    return player.at(player.table.telegram.group("Другой стол", owner=player.user))


def heard_by(player, answer):
    """The part of an answer that came to this player's chat."""
    return "\n".join(each.text for each in answer.messages if each.chat is player.chat)


async def bot_added(table):
    async with table.answering() as greeting:
        table.telegram.add_bot(table.chat, table.gm.user)
    return greeting


async def becomes(player, status, **how):
    """What the bot says when someone leaves the group, is put out of it, or returns."""
    async with player.table.answering() as answer:
        player.table.telegram.set_status(player.chat, player.user, status, **how)
    return answer
