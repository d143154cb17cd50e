"""Which sessions changed a file or wrote one of its lines, what they were asked, and why.

Call `history_of`. `FileLog` and its records are for `hippo_file_log`.
"""

from hippo_core.file_history.gathering import history_of
from hippo_core.file_history.records import (
    Blamed,
    FileChange,
    FileCommit,
    FileHistory,
    FileLog,
    Request,
    Visit,
)
from hippo_core.file_history.wording import history_lines

__all__ = [
    "Blamed",
    "FileChange",
    "FileCommit",
    "FileHistory",
    "FileLog",
    "Request",
    "Visit",
    "history_lines",
    "history_of",
]
