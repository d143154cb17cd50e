"""A quote of code as a person is shown it."""

from support.dreaming import dream, script
from support.upkeep import begin, correction, corrects, in_commit, land

DIFF = "-MAX_UPLOAD_MB = 10\n+MAX_UPLOAD_MB = 25"


def test_a_diff_keeps_its_lines(machine, dashboard):
    begin(machine)
    script(machine, corrects(correction(in_commit(land(machine), DIFF))))
    dream(machine)
    assert "\n    -MAX_UPLOAD_MB = 10\n    +MAX_UPLOAD_MB = 25\n" in machine.hippo("review").stdout
    page = dashboard().get("/review")
    assert 'class="evidence code"' in page and f"<blockquote>{DIFF}</blockquote>" in page
