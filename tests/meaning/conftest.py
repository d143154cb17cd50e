import pytest

from support.embedding import model_folder


@pytest.fixture
def history(shop):
    """Three sessions on unrelated matters."""
    shop.transcript("slow").human("The website takes ages to load").agent("Images were too large.")
    shop.transcript("pets", start="2026-01-05T09:00:00Z").human("My puppy chewed the sofa")
    shop.transcript("auth", cwd=shop.home).human("Users cannot sign in with their password")
    return shop


@pytest.fixture
def configured(history):
    history.hippo("config", "set", "embedding_model", model_folder())
    return history


@pytest.fixture
def embedded(configured):
    assert configured.hippo("ingest").stderr == ""
    return configured
