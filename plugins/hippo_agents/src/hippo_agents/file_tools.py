"""The tools of OpenCode, OpenClaw and Pi, which have the same names."""

from hippo_agent_kit.calls import FileTools

TOOLS = FileTools(
    path_arguments=("filePath", "path", "file_path"),
    reading={"read"},
    editing={"edit", "multiedit", "write"},
    patching={"apply_patch", "patch"},
    expands_home=True,
)
