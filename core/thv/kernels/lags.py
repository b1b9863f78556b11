"""How often labels differ a short step apart, counted 64 pixels at a time."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from texture_scale.thv.kernels.labelling import LEVELS, Codes
from texture_scale.thv.kernels.simd import compiled, count_ones, inlined

Words = NDArray[np.uint64]


def disagreement(codes: Codes, lags: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The share of pixels whose label differs from the one (±dy, ±dx) away. Borders reflect.

    `lags[dy, dx]` is a square mask, under 32 wide, of the steps to count.
    Returns shape (LEVELS, *lags.shape).
    """
    reach = len(lags) - 1
    rows, columns = codes.shape
    words = -(-columns // 64)
    padded = np.pad(
        codes, ((reach, reach), (reach, 64 * (words + 1) - columns - reach)), "symmetric"
    )
    label_bits = np.stack([_packed(padded & bit) for bit in (1, 2, 4)], axis=1)
    counts = np.zeros((LEVELS, *lags.shape), np.int64)
    here, there = np.empty((2, 3, len(padded)), np.uint64)
    for level in range(LEVELS):
        bits = label_bits & _packed(padded >= 8 * (level + 1))[:, None]
        _count(bits, columns, lags, here, there, counts[level])
    counts[:, :, 0] *= 2  # a step of no columns has no mirror image
    return np.asarray(counts / (4 * rows * columns))


def _packed(plane: NDArray[Any]) -> Words:
    """Shape (words across, rows), so that a step down is a step in memory."""
    return np.packbits(plane, axis=1, bitorder="little").view("<u8").T.copy()


@compiled
def _count(bits: Words, columns: int, lags: Any, here: Words, there: Words, counts: Any) -> None:
    """Add twice the differing pairs at +dx and at -dx to `counts[dy, dx]`."""
    reach = len(lags) - 1
    rows = bits.shape[2] - 2 * reach
    for word in range(len(bits) - 1):
        width = min(columns - 64 * word, 64)
        _cut(bits, word, reach, width, here)
        for dx in range(-reach, reach + 1):
            _cut(bits, word, reach + dx, width, there)
            for dy in range(reach + 1):
                if lags[dy, abs(dx)]:
                    # Pairs whose midpoint is in the image count; those on its edge count half.
                    top, odd = reach - dy // 2, dy % 2
                    count = 0
                    for y in range(top, top + rows - odd):
                        count += 2 * _differences(here, there, y, dy)
                    if odd:
                        count += _differences(here, there, top - 1, dy)
                        count += _differences(here, there, top + rows - 1, dy)
                    counts[dy, abs(dx)] += count


@compiled
def _cut(bits: Words, word: int, shift: int, width: int, result: Words) -> None:
    """The `width` pixels of every row that start `shift` pixels into `word`."""
    low, high = np.uint64(shift), np.uint64(63 - shift)
    mask = ~np.uint64(0) >> np.uint64(64 - width)
    for bit in range(len(result)):
        for y in range(result.shape[1]):
            following = bits[word + 1, bit, y] << np.uint64(1)
            result[bit, y] = (bits[word, bit, y] >> low | following << high) & mask


@inlined
def _differences(here: Words, there: Words, y: int, dy: int) -> Any:
    a, b = np.uintp(y), np.uintp(y + dy)  # unsigned, so that Numba need not wrap negatives
    return count_ones(
        here[0, a] ^ there[0, b] | here[1, a] ^ there[1, b] | here[2, a] ^ there[2, b]
    )
