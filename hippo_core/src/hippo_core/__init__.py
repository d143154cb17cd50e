"""The hooks, records and pipeline of hippo, one memory for coding agents."""
