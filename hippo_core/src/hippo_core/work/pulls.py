"""The addresses of pull requests, as hosting sites spell them."""

import re

PULL_URL = (
    r"https?://(?!api\.)[\w.:-]+(?!/api/)(?:/[\w.~%-]+){1,24}?"
    r"/(?:pulls?|merge_requests|pull-requests|pullrequest)/\d+\b"
)


def pull_url(text: str) -> str | None:
    """The pull request's URL that `text` starts with, without a tab, query or comment after it."""
    found = re.match(PULL_URL, re.sub(r"(?<=://)[^/\s]*@", "", text), re.IGNORECASE)
    return found[0] if found else None


def pull_number(url: str) -> str:
    return url.rpartition("/")[2]


def pull_repository(url: str) -> str:
    """The URL of the repository that it was opened in."""
    return url.rsplit("/", 2)[0].removesuffix("/-")
