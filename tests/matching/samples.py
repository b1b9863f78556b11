"""The files that the tests of similarity's interfaces share."""

import numpy as np

from tests.image_files import pillow_file, texture

QUERY = pillow_file(texture("cells"))
FILES = {
    "=weave.png": pillow_file(texture("weave")),
    "cells.png": pillow_file(texture("cells", seed=1)),
    "more/dots.png": pillow_file(texture("dots")),
}
BLANK = pillow_file(np.full((256, 256), 9, np.uint8))
