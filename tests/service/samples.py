"""Small files to upload."""

import base64
import io
import itertools
from dataclasses import replace
from functools import cache

import numpy as np
import tifffile
from PIL import Image, ImageDraw

from texture_scale import synthetic
from texture_scale.estimators.model import stock_model


@cache
def photo(size=320, family="cells", element_px=20, format="PNG"):
    grey = synthetic.FAMILIES[family](size, element_px)
    return encode(np.uint8(255 * grey.clip(0, 1)), format)


def encode(pixels, format="PNG", **options):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, format, **options)
    return file.getvalue()


def tiff(pixels, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, pixels, **options)
    return file.getvalue()


@cache
def two_channels():
    """An ImageJ file with 0.5 µm pixels: fine cells in channel 1, coarse in channel 2."""
    planes = np.uint16([4000 * synthetic.cells((400, 600), px).clip(0, 1) for px in (10, 48)])
    return tiff(planes, imagej=True, resolution=(2, 2), metadata={"axes": "CYX", "unit": "um"})


@cache
def micrograph():
    """Cells of 640×480 px over an information bar of 64 px, with a scale bar 160 px long."""
    pixels = np.zeros((544, 640), np.uint8)
    pixels[:480] = 30 + 200 * synthetic.cells((480, 640), 24).clip(0, 1)
    pixels[496:502, 440:600] = 255
    image = Image.fromarray(pixels)
    draw = ImageDraw.Draw(image)
    draw.text((20, 500), "15.0 kV   WD 8.1 mm   x20,000", 255, font_size=18)
    draw.text((490, 510), "500 nm", 255, font_size=18)
    return encode(np.asarray(image))


def lab_model(folder):
    """A model file whose every answer is 2 jnd above the stock one's."""
    stock = stock_model("robust")
    head = replace(stock.head, intercept=stock.head.intercept + 2)
    replace(stock, head=head).save(folder / "lab.json")
    return folder / "lab.json"


def multipart(content):
    """The bytes of a whole `POST /estimate`, to send by hand."""
    part = b'--b\r\nContent-Disposition: form-data; name="image"; filename="x"\r\n\r\n'
    body = part + content + b"\r\n--b--\r\n"
    return request_head(f"Content-Length: {len(body)}") + body


def request_head(framing):
    return (
        "POST /estimate HTTP/1.1\r\nHost: localhost\r\n"
        f"Content-Type: multipart/form-data; boundary=b\r\n{framing}\r\n\r\n"
    ).encode()


def picture_in(url):
    return Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])))


def error_of(response, status):
    """The error object of a response, which must have that status and the one error shape."""
    assert response.status_code == status, response.text
    (key,) = response.json()
    error = response.json()["error"]
    assert key == "error"
    assert error["code"].isidentifier()
    assert error["message"]
    return error


_RATERS = itertools.count()


def rate(server, rating="about_right", estimate_id=None, **more):
    """Rate `estimate_id`, or else a picture as someone who has not rated it before."""
    if estimate_id is None:
        estimate_id = server.post("/estimate", photo()).json()["estimate_id"]
        more.setdefault("rater", str(next(_RATERS)))
    body = {"estimate_id": estimate_id, "rating": rating, **more}
    return server.client.post("/feedback", json=body)
