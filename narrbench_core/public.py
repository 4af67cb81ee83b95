"""Every public name of `narrbench_core`, loaded at once."""

import narrbench_core
from narrbench_core import *  # noqa: F403

__all__ = dir(narrbench_core)
