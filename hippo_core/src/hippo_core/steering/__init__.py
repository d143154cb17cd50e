"""Tells where a person corrects an agent or lays down a rule, by wording and with no model."""

from hippo_core.steering.corrections import Circumstances, Correction, correction_in
from hippo_core.steering.remarks import rules_and_corrections

__all__ = ["Circumstances", "Correction", "correction_in", "rules_and_corrections"]
