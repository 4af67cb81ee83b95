"""narrbench's public API. `__init__.pyi` lists the names, and each loads on first use."""

import sys
from pathlib import Path

import lazy_loader

from narrbench_core.names import __version__ as __version__

# `pip install --target` ignores the .pth file that puts the bundled plugins on the path.
_bundled = Path(__file__).with_name("_bundled")
if _bundled.is_dir() and str(_bundled) not in sys.path:
    sys.path.append(str(_bundled))

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
