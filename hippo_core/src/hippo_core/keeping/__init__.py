"""A workspace's keep: its folder in hippo's home, which nothing that git does can reach.

Plugins store a person's data in it. It also holds a copy of the personal files whose place is
in the work tree, from which they come back after `git clean` or in a new clone at the same path.
"""

from hippo_core.keeping.dormant import dormant_views
from hippo_core.keeping.inodes import inode_of
from hippo_core.keeping.keep import FOLDER, MARKERS, Keep, all_keeps
from hippo_core.keeping.opening import with_keep
from hippo_core.keeping.store import KeptStore

__all__ = [
    "FOLDER",
    "MARKERS",
    "Keep",
    "KeptStore",
    "all_keeps",
    "dormant_views",
    "inode_of",
    "with_keep",
]
