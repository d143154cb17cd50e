#!/bin/sh
# Runs hippo for the Claude Code plugin: `hippo.sh mcp`, or `hippo.sh EVENT` for a hook.

# A desktop program's PATH often lacks the folder that uv and pipx install to.
hippo=$(PATH="$PATH:$HOME/.local/bin" command -v hippo)
missing="The hippo plugin needs the hippo program, which is not on PATH. In a clone of the \
repository that the plugin came from, run 'uv tool install .' (hippo is not on PyPI). \
Then run 'hippo init' in your project and start a new session."

if [ "$1" = mcp ]; then
  [ -n "$hippo" ] || { echo "$missing" >&2; exit 1; }
  HIPPO_MCP_UNLESS_IN=claude-code exec "$hippo" mcp
fi

# The plugin and the program are updated apart, so this cannot be left to the program.
grep -qsF " hook $1 --agent claude-code" "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json" && exit 0

if [ -n "$hippo" ]; then
  "$hippo" hook "$1" --agent claude-code --from plugin
elif [ "$1" = session-start ]; then
  printf '{"systemMessage": "%s"}\n' "$missing"
fi
# Exit code 2 would block the prompt.
exit 0
