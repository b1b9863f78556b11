"""Keep the memory of one measurement's arrays for the next."""

# Just under the most that glibc will adapt to.
_BLOCK_BYTES = 30 * 2**20


def keep_freed_memory() -> None:
    """Free one large block, which was never touched and so cost nothing.

    Until it has seen such a block freed, glibc returns every array's pages to the system, and
    faulting them in again takes a third of an estimate's time. Other allocators are unaffected.
    """
    import numpy as np

    np.empty(_BLOCK_BYTES, np.uint8)
