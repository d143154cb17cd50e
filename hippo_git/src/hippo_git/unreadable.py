"""What dulwich raises for a repository that is damaged or in a format it does not know."""

import struct

from dulwich.errors import ChecksumMismatch, NotGitRepository
from dulwich.index import UnsupportedIndexFormat
from dulwich.repo import UnsupportedExtension, UnsupportedVersion

UNREADABLE = (
    AssertionError,  # how dulwich reports an index with a bad header
    ChecksumMismatch,
    NotGitRepository,
    OSError,
    UnsupportedExtension,
    UnsupportedIndexFormat,
    UnsupportedVersion,
    ValueError,
    struct.error,
)
