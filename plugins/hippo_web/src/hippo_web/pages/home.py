"""The first page."""

from hippo_web.handling import Values, Visit, view


@view("/", "problem.html")
def home(visit: Visit) -> Values:
    return {"problem": "choose a page from the menu"}
