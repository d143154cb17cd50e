"""The variables that the job takes over from the shell that installs it."""

import getpass
import os
from contextlib import suppress
from pathlib import Path

from hippo_core.app import Hippo

# Listed by name, so that no key is ever written down.
_PLACES = (
    "HF_HOME",
    "HIPPO_AGE_IDENTITY_FILE",
    "NODE_EXTRA_CA_CERTS",
    "SSL_CERT_DIR",
    "SSL_CERT_FILE",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
)
_VALUES = ("GOOGLE_CLOUD_PROJECT", "LANG", "LC_ALL", "OPENCODE_DB", "TZ", "USER", "LOGNAME")


def carried_over(app: Hippo) -> dict[str, str]:
    given = {name: value for name, value in os.environ.items() if value}
    kept = {name: given[name] for name in _VALUES if name in given}
    places = [
        *app.providers.path_variables("sources"),
        *app.providers.path_variables("models"),
        *_PLACES,
    ]
    kept |= {n: os.path.abspath(os.path.expanduser(given[n])) for n in places if n in given}
    with suppress(KeyError, OSError):  # a container's user may have no name
        kept = dict.fromkeys(("USER", "LOGNAME"), getpass.getuser()) | kept
    search = dict.fromkeys(filter(os.path.isabs, os.get_exec_path()))
    return kept | {"HOME": str(Path.home()), "PATH": os.pathsep.join(search)}
