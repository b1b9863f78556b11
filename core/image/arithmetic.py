"""NumPy's error handling while we measure, whatever the calling program has chosen."""

import numpy as np

# A decorator. These are NumPy's defaults: the tails of filters and weights underflow by design.
default_arithmetic = np.errstate(under="ignore", over="warn", divide="warn", invalid="warn")
