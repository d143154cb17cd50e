"""The setting `exclude`: which sessions it hides, and what follows from that outside the index.

Readers need none of this, since `Hippo.index` and a workspace's records leave those sessions out.
"""

from hippo_core.exclusion.judging import Exclusion
from hippo_core.exclusion.restoring import carry_over
from hippo_core.exclusion.settling import Settled, forget_excluded, settle
from hippo_core.exclusion.withdrawing import withdrawn

__all__ = ["Exclusion", "Settled", "carry_over", "forget_excluded", "settle", "withdrawn"]
