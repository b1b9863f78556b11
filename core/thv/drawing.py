"""A BIF map in colour."""

from PIL import Image

from texture_scale.thv.bif import Labels

# One for each class. Dark classes are dark, and the hues suit colour-blind eyes.
COLOURS = ("#e9c9d9", "#8d939b", "#101418", "#ffffff", "#0b63b6", "#f5d83a", "#109a74")


def draw_labels(labels: Labels) -> Image.Image:
    image = Image.fromarray(labels)
    image.putpalette(bytes.fromhex("".join(colour[1:] for colour in COLOURS)))
    return image
