import runpy
from pathlib import Path

from hippo_core.app import Hippo
from hippo_core.plugins import KIND_NAMES
from hippo_core.testing import contracts

SUITES = {
    "sources": contracts.SourceContract,
    "hooks": contracts.AgentHooksContract,
    "models": contracts.ModelContract,
    "stores": contracts.ReadOnlyStoreContract,
    "indexes": contracts.IndexContract,
    "reviewers": contracts.ReviewerContract,
}


def test_every_installed_provider_has_a_contract_test():
    tested = {
        (kind, found.name)
        for file in Path(__file__).parent.glob("test_*.py")
        for title, found in runpy.run_path(str(file)).items()
        for kind, suite in SUITES.items()
        if title.startswith("Test") and issubclass(found, suite)
    }
    app = Hippo()
    installed = {(kind, name) for kind in KIND_NAMES for name in app.providers.names(kind)}
    installed |= {
        ("hooks", name) for name in app.providers.names("sources") if app.agent_hooks(name)
    }
    assert installed == tested, "add a class with the provider's `name` in tests/contracts"


def test_the_rest_of_the_kit_needs_no_pytest(machine):
    program = "import sys, hippo_core.testing; assert 'pytest' not in sys.modules"
    machine.run(machine.program.with_name("python"), "-c", program)
