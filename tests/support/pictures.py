"""Pictures to send, and what has become of them."""

from io import BytesIO

from PIL import Image

COLOURS = {"red": (255, 0, 0), "green": (0, 255, 0), "blue": (0, 0, 255), "white": (255,) * 3}


def picture(colour="red", size=(60, 80), format="JPEG", mode="RGB", **options):
    out = BytesIO()
    Image.new(mode, size, COLOURS.get(colour, colour)).save(out, format, **options)
    return out.getvalue()


def colour_of(content):
    pixel = Image.open(BytesIO(content)).convert("RGB").getpixel((0, 0))
    return next(
        name for name, rgb in COLOURS.items() if rgb == tuple(255 * (n > 127) for n in pixel)
    )
