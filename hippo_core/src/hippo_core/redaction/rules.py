"""All that the redactor looks for."""

from hippo_core.redaction.assignments import ASSIGNMENTS, DEFAULTS, REQUESTS
from hippo_core.redaction.calls import CALLS
from hippo_core.redaction.commands import COMMANDS
from hippo_core.redaction.pairs import PAIRS
from hippo_core.redaction.prose import PROSE
from hippo_core.redaction.tables import TABLES
from hippo_core.redaction.tokens import PAYLOADS, TOKENS

# Of two rules that find a secret at the same place, the earlier one names it.
RULES = (
    *TOKENS,
    *REQUESTS,
    *ASSIGNMENTS,
    *DEFAULTS,
    *CALLS,
    *PAIRS,
    *COMMANDS,
    *TABLES,
    *PROSE,
    *PAYLOADS,
)
