"""This plugin's settings."""

from hippo_core.settings import FLAG, MachineSettings, Setting


class McpSettings(MachineSettings):
    mcp_all_tools = Setting(
        False, FLAG, "List every tool and argument over MCP, not only those that a workspace uses."
    )
