"""Claude Code's tools for files. Hooks need these, and nothing else of reading transcripts."""

from hippo_agent_kit.calls import FileTools

TOOLS = FileTools(
    path_arguments=("file_path", "notebook_path"),
    reading={"Read"},
    editing={"Edit", "MultiEdit", "NotebookEdit", "Write"},
)
