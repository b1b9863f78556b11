"""The kinds of array that the package passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Grey = NDArray[np.float32]
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
# Pixels as a file stores them, of any type.
Samples = NDArray[Any]
