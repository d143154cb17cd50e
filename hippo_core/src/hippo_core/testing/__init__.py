"""For trying plugins and packs: a scripted model, and a workspace on a scratch machine."""

from hippo_core.testing.scratch import Dreamed, Scratch, scratch_machine
from hippo_core.testing.scripted import ScriptedModel

__all__ = ["Dreamed", "Scratch", "ScriptedModel", "scratch_machine"]
