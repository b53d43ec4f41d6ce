from tests.interfaces.screens import browser, open_dashboard  # noqa: F401
