"""How hippo's processes find its data and know each other. Hooks import it, so it stays light."""

import os

CHILD_MARK = "HIPPO_CHILD"
"""Set for the programs that hippo calls as models; a hook that sees it does nothing."""

# Should a model call leave a transcript after all, ingest knows it by either of these.
CALL_FOLDER_PREFIX = "hippo-call-"
REQUEST_MARK = "An automated request from hippo, a memory for coding agents."


def home_folder() -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get("HIPPO_HOME") or "~/.hippo"))


PROBE_MARK = "HIPPO_HOOK_PROBE"
"""Set by `hippo doctor`; a hook that sees it only loads, and prints this name."""
