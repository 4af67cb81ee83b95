"""Shows that an evaluator's score cannot be won without reading."""

from narrbench_plugin_audit.api import aaudit, audit
from narrbench_plugin_audit.ladder.api import Ladder, measure_ladder
from narrbench_plugin_audit.ladder.tables import ladder_markdown
from narrbench_plugin_audit.markdown import audit_markdown
from narrbench_plugin_audit.terminal import print_audit
from narrbench_plugin_audit.types import Audit, EvaluatorAudit, Trial

__all__ = [
    "Audit",
    "EvaluatorAudit",
    "Ladder",
    "Trial",
    "aaudit",
    "audit",
    "audit_markdown",
    "ladder_markdown",
    "measure_ladder",
    "print_audit",
]
