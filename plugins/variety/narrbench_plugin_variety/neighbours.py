"""Finding each story's likeliest twin in time n log n, by MinHash with banding.

A story is 256 bytes here. datasketch's index takes several kilobytes for each, and gives every
member of a bucket as a candidate, which is quadratic in just the case that matters: all alike.
"""

from collections.abc import Iterable, Iterator, Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

_HASHES = 128
#: Less agreement than this is chance. Stories that share half of their runs agree on about 43.
_LEAST_AGREEMENT = 12
#: Runs that are hashed at once, and pairs that are compared at once. It bounds the memory.
_BATCH = 4096
_MIXER = np.uint32(0x9E3779B1)
_MULTIPLIERS = np.array([crc32(b"%d" % n) | 1 for n in range(_HASHES)], np.uint32)

Indexes = NDArray[np.intp]


def signature(units: Sequence[str], run: int) -> bytes:
    """Of the set of all runs of this many units. A shorter text is one run."""
    words = " ".join(units).encode("utf-8", "replace").split() or [b""]
    hashes = np.fromiter(map(crc32, words), np.uint32, len(words))
    count = max(len(words) - run + 1, 1)
    runs = hashes[:count]
    for offset in range(1, min(run, len(words))):
        runs = (runs * _MIXER) ^ hashes[offset : offset + count]
    runs = runs ^ (runs >> np.uint32(15))
    least = [
        np.multiply.outer(runs[at : at + _BATCH], _MULTIPLIERS).min(axis=0)
        for at in range(0, count, _BATCH)
    ]
    return bytes(np.minimum.reduce(least).astype(np.uint16))


def nearest(signatures: Iterable[tuple[bytes, int]], count: int) -> Iterator[tuple[int, int]]:
    """Pairs of a story's index and its likeliest twin's, for the stories that have one.

    Each signature comes with a number for its request. Of two stories for the same request, only
    the later can have the other as its twin.
    """
    table, requests = np.empty((count, _HASHES), np.uint16), np.empty(count, np.uint32)
    for index, (row, request) in enumerate(signatures):
        table[index], requests[index] = np.frombuffer(row, np.uint16), request
    # The agreement with the best twin so far, above that twin's index counted from the end.
    best = np.zeros(count, np.int64)
    for band in table.view(np.uint32).T:
        earlier, later = _bucket_pairs(band)
        for at in range(0, len(later), _BATCH):
            first, second = earlier[at : at + _BATCH], later[at : at + _BATCH]
            agreement = (table[first] == table[second]).sum(axis=1) * count
            np.maximum.at(best, second, agreement + count - 1 - first)
            apart = requests[first] != requests[second]
            np.maximum.at(best, first[apart], (agreement + count - 1 - second)[apart])
    for index in np.flatnonzero(best >= _LEAST_AGREEMENT * count).tolist():
        yield index, count - 1 - int(best[index] % count)


def _bucket_pairs(band: NDArray[np.uint32]) -> tuple[Indexes, Indexes]:
    """Each story with the one before it in its bucket, and with the bucket's first."""
    order = np.argsort(band, kind="stable")
    follows = np.concatenate([[False], band[order[1:]] == band[order[:-1]]])
    places = np.flatnonzero(follows)
    heads = np.maximum.accumulate(np.where(follows, 0, np.arange(len(band))))[places]
    far = heads != places - 1
    earlier = np.concatenate([places - 1, heads[far]])
    return order[earlier], order[np.concatenate([places, places[far]])]
