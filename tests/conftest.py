import os
import signal
import textwrap

import pytest
from hypothesis import settings

from support.dashboard import browser, dashboard, page  # noqa: F401
from support.machine import Machine
from support.postgres import cluster, database  # noqa: F401

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and so would every program that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    """A scratch home and a cleared environment, for this process and the ones it starts."""
    scratch = Machine(tmp_path)
    for name in list(os.environ):
        if name != "PYTEST_CURRENT_TEST":
            monkeypatch.delenv(name)
    for name, value in scratch.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(scratch.project)
    return scratch


@pytest.fixture
def shop(machine):
    """A machine whose project is a workspace with one note about payments."""
    machine.hippo("init")
    machine.write("notes/Payments.md", "# Payments\n\nRetries: 3 attempts.\n\nAmounts are cents.\n")
    return machine


@pytest.fixture
def install(machine):
    """Installs a distribution of one module, as a stranger's would arrive."""
    site = machine.root / "site"
    site.mkdir()
    machine.env["PYTHONPATH"] = str(site)

    def install(name, source, group="hippo.plugins", attribute=""):
        preamble = "from hippo_core.providers import Check, Provider, hookimpl\n"
        (site / f"outside_{name}.py").write_text(preamble + textwrap.dedent(source))
        info = site / f"outside_{name}-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: outside-{name}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[{group}]\n{name} = outside_{name}{attribute}\n")
        return info

    return install
