import pytest
from fake_gateway import FakeGateway

from hippo_core.testing.contracts import ModelContract, provided


class TestGateway(ModelContract):
    @pytest.fixture
    def service(self):
        gateway = FakeGateway()
        yield gateway
        gateway.stop()

    @pytest.fixture
    def backend(self, service, key, timeout, monkeypatch):
        monkeypatch.setenv("GATEWAY_KEY", key)
        return provided("models", "gateway", url=service.url, timeout=timeout)
