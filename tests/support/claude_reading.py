"""Reads a `ClaudeTranscript` with Claude Code's source."""

from hippo_claude.source import ClaudeSource
from hippo_core.jsonl import transcript_at


def entries(log):
    return ClaudeSource().read(transcript_at(log.path), None).entries


def said(log, origin="human"):
    return [entry.text for entry in entries(log) if entry.origin == origin]
