from cli.conftest import install  # noqa: F401
