"""The real `hippo dashboard` on a free port, and a real Chromium to look at it.

`dashboard()` starts one and returns a `Dashboard`. `page.goto(board.link)` signs the browser in.
"""

import html
import os
import re
import shutil
import subprocess
from contextlib import ExitStack

import pytest

# Read on import, because each test clears the environment.
_CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_REQUIRED = os.environ.get("HIPPO_REQUIRE_AGENTS") == "1"
_PATH = os.environ["PATH"]
_OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Dashboard:
    """`client` is signed in, names its origin as a browser does, and follows redirects."""

    def __init__(self, machine, *arguments, cwd=None):
        import httpx  # Every test loads this module, also where only one plugin is installed.

        self._errors = (machine.root / "dashboard-errors").open("a+")
        self._process = subprocess.Popen(
            [machine.program, "dashboard", "--no-open", *arguments],
            cwd=cwd or machine.project,
            env=machine.env,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            encoding="utf-8",
        )
        self.link = next((line.strip() for line in self._process.stdout if "token=" in line), None)
        assert self.link, self._error_text()
        self.origin = re.match(r"http://[^/]+", self.link)[0]
        self.client = httpx.Client(
            base_url=self.origin, headers={"Origin": self.origin}, follow_redirects=True, timeout=60
        )
        self.client.get(self.link.replace("/?", "/theme.css?"))

    def get(self, path, status=200, **query):
        response = self.client.get(path, params=query or None)
        assert response.status_code == status, response.text + self._error_text()
        return response.text

    def post(self, path, status=200, **form):
        """The page that the action leads to, with its message."""
        response = self.client.post(path, data=form)
        assert response.status_code == status, response.text + self._error_text()
        return response.text

    def confirm(self, question):
        """Press the button of a confirmation that `post` returned."""
        form = question.partition("<main")[2]
        fields = re.findall(r'<input type="hidden" name="(.*?)" value="(.*?)">', form, re.S)
        assert "confirmed" in dict(fields), form
        address = html.unescape(re.search(r'action="(.*?)"', form)[1])
        return self.post(address, **{name: html.unescape(value) for name, value in fields})

    def _error_text(self):
        self._errors.seek(0)
        return self._errors.read()

    def stop(self):
        self.client.close()
        self._process.terminate()
        self._process.communicate(timeout=30)
        with self._errors:
            assert "Traceback" not in self._error_text(), self._error_text()


@pytest.fixture
def dashboard(machine):
    with ExitStack() as running:

        def start(*arguments, on=machine, cwd=None):
            board = Dashboard(on, *arguments, cwd=cwd)
            running.callback(board.stop)
            return board

        yield start


@pytest.fixture
def browser(machine):
    """One for each test: while Playwright runs, its event loop keeps others from starting."""
    if not _CHROMIUM:
        (pytest.fail if _REQUIRED else pytest.skip)("chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        environment = {"HOME": str(machine.home), "PATH": _PATH}
        chromium = playwright.chromium.launch(
            executable_path=_CHROMIUM, args=_OFFLINE, env=environment
        )
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """Fails the test on a script's error or a console error, such as a breach of the policy."""
    errors = []
    opened = browser.new_page()
    opened.on("pageerror", lambda error: errors.append(str(error)))
    opened.on("console", lambda line: line.type == "error" and errors.append(line.text))
    yield opened
    assert not errors
