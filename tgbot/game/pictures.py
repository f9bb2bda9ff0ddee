"""From whatever file was sent to a small JPEG that holds nothing but its pixels."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path

from tgbot.parsing.errors import Invalid

SIDE = 640
_MEGAPIXELS = 25
_QUALITY = 82
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP")  # Pillow knows many more, some through programs.
_TOO_MANY_PIXELS = (
    f"В картинке больше {_MEGAPIXELS} мегапикселей. Пришлите её как фото, а не как файл."
)
_NO_PICTURE = "Это не картинка. Для портрета нужно фото или файл JPEG, PNG, WebP, GIF или BMP."
# One at a time, since each may unpack to a hundred megabytes.
_WORKER = ThreadPoolExecutor(1, "pictures")


async def shrunk(path: Path) -> bytes:
    """Raises `Invalid`."""
    return await asyncio.get_running_loop().run_in_executor(_WORKER, _shrink, path)


def _shrink(path: Path) -> bytes:
    # Most runs never see a picture, and need not pay for loading the library.
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        with Image.open(path, formats=_FORMATS) as source:
            source.draft("RGB", (SIDE, SIDE))  # A JPEG is then unpacked at a fraction of its size.
            if source.width * source.height > _MEGAPIXELS * 10**6:
                raise Image.DecompressionBombError
            picture = source.convert("RGBA")
        picture.thumbnail((SIDE, SIDE))
        ImageOps.exif_transpose(picture, in_place=True)
    except UnidentifiedImageError:
        raise Invalid(_NO_PICTURE) from None
    except Image.DecompressionBombError:
        raise Invalid(_TOO_MANY_PIXELS) from None
    except (OSError, SyntaxError, ValueError):
        raise Invalid("Картинка не открывается: файл повреждён или обрезан.") from None
    # On a fresh canvas, so that where and with what it was taken stays behind.
    canvas, out = Image.new("RGB", picture.size, "white"), BytesIO()
    canvas.paste(picture, mask=picture)
    canvas.save(out, "JPEG", quality=_QUALITY, optimize=True)
    return out.getvalue()
