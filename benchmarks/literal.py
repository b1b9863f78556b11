"""Time the texture curves beside the literal algorithm, and check that they agree.

The literal algorithm takes several minutes. `--quick` leaves it out.
"""

import argparse
import time
from functools import partial

import numpy as np

from benchmarks.unit import dct_seconds, seconds
from tests.oracle import literal_curves
from texture_scale import load, synthetic
from texture_scale.image.frame import to_frame
from texture_scale.thv import WINDOWS, explain, thv_curves


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", nargs="?", help="by default, a generated texture")
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    if options.image:
        frame = to_frame(load(options.image).square()[1])
    else:
        frame = synthetic.photograph(synthetic.pebbles(), seed=0)

    dct = dct_seconds()
    print(f"One DCT: {dct * 1000:.2f} ms")
    print(f"The page's map and curve: {seconds(partial(explain, frame)) / dct:.1f} DCTs")
    for name, windows in (("simplified", (4.0,)), ("complete", WINDOWS)):
        fast = seconds(partial(thv_curves, frame, windows))
        print(f"Curves for {name}: {fast * 1000:.0f} ms, {fast / dct:.1f} DCTs", flush=True)
        if not options.quick:
            start = time.perf_counter()
            expected = literal_curves(frame, windows)
            literal = time.perf_counter() - start
            worst = np.abs(np.expm1(thv_curves(frame, windows) - expected)).max()
            print(
                f"  literal: {literal:.1f} s, {literal / dct:.0f} DCTs, {literal / fast:.0f} times "
                f"as long; largest difference {worst:.2%}"
            )


if __name__ == "__main__":
    main()
