"""GitHub Copilot in VS Code."""
