"""A library for plugins that read an agent's history, edit its settings or run it.

A source: `folders` with `discovery` or `databases` finds sessions, `reading` and `decoding` read
their records, and `calls` and `patches` describe tool calls. `workspaces` gives an editor's
project, and `mounts` the person's paths for a container's.
Its hooks: `hook_settings`, or else `hooks` and `settings_file`.
A model backend: `programs` and `private_home`.
This module imports none of them, since agents' hooks wait for it.
"""
