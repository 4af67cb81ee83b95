"""Keeping Python's cycle collector from walking a large run's records again and again."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

#: New objects between collections. At Python's own 700, collecting takes a sixth of a large run.
_SELDOM = 100_000


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """Collect garbage less often inside this block or decorated function.

    If blocks overlap, the one that was entered first restores the setting.
    """
    usual = gc.get_threshold()
    changes = 0 < usual[0] < _SELDOM
    if changes:
        gc.set_threshold(_SELDOM, *usual[1:])
    try:
        yield
    finally:
        if changes:
            gc.set_threshold(*usual)
