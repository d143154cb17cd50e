"""Session sources for hippo: Codex, Gemini CLI, OpenCode and OpenClaw."""
