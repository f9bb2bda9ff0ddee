"""Steps that the transport's tests share."""

DYING_SECONDS = 30 * 60


async def seat_lom(table, chat=None):
    await table.gm.at(chat).say("/newgame тюрячка")
    await table.anya.at(chat).say("/char Лом, работяга, сил 20")


async def rolls(table):
    return [event.roll for event in await table.events("RollMade")]


async def reasons(table):
    return [roll.reason for roll in await rolls(table)]


def said(chat, text):
    """The bot's messages in the chat that hold this text."""
    return [message for message in chat.messages if message.from_bot and text in message.text]


def push_command(table, player, text, **fields):
    """A command whose payload has these fields in place of its own."""
    message = table.telegram.new_message(player.chat, player.user)
    table.telegram.push({"message": message.payload() | {"text": text} | fields})
