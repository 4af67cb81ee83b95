"""A word that may be a mistyped name."""

from attrs import frozen

from narrbench_core import Span
from narrbench_plugin_guardian.analyser.manuscript import Page

#: A spelling used this often is a name of its own.
CONSISTENT = 3
#: A name that the bible lacks must occur this often, and this many times as often as its slip.
FREQUENT = 4


@frozen
class NearMiss:
    page: Page
    span: Span
    #: The name as it is usually written.
    name: str
    in_bible: bool
    #: True if only its closeness speaks for a slip, so that any hint of another person clears it.
    doubtful: bool = False
