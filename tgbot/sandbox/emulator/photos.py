"""What Telegram takes for a photo. Unlike Telegram, the emulator keeps one size, as it was sent."""

from io import BytesIO

from tgbot.sandbox.emulator.errors import Json

MAX_BYTES = 10 * 2**20
MAX_WIDTH_AND_HEIGHT = 10_000
MAX_RATIO = 20


def photo_size(content: bytes) -> Json:
    """Zero by zero for what is no picture."""
    from PIL import Image

    try:
        with Image.open(BytesIO(content), formats=("JPEG", "PNG", "WEBP")) as picture:
            return {"width": picture.width, "height": picture.height}
    except (OSError, Image.DecompressionBombError):
        return {"width": 0, "height": 0}


def photo_fault(content: bytes) -> str:
    """Why it cannot be sent as a photo, if it cannot."""
    short, long = sorted(photo_size(content).values())
    if len(content) > MAX_BYTES:
        return "file is too big"
    if not short:
        return "IMAGE_PROCESS_FAILED"
    if short + long > MAX_WIDTH_AND_HEIGHT or long > short * MAX_RATIO:
        return "PHOTO_INVALID_DIMENSIONS"
    return ""
