"""The pages that plugins offer, and those of them that a caller's menu lists."""

from hippo_core.app import Hippo
from hippo_web.handling import Visit
from hippo_web.hookspecs import Page, hippo_pages


def installed_pages(app: Hippo) -> list[Page]:
    """In the menu's order."""
    found: dict[str, Page] = {}
    for plugin, page in app.plugins.answers(hippo_pages):
        if found.setdefault(page.path, page) is not page:
            app.warn(f"the plugin {plugin} offers the page {page.path}, whose address is taken")
    pages = sorted(found.values(), key=lambda page: page.position)
    sections = [page.section for page in pages]
    return sorted(pages, key=lambda page: sections.index(page.section))


def menu_for(visit: Visit) -> list[Page]:
    return [
        page
        for page in visit.pages.values()
        if page.section is not None and visit.caller.may(page.scope) and _is_used(page, visit.app)
    ]


def _is_used(page: Page, app: Hippo) -> bool:
    try:
        return page.is_used is None or page.is_used(app)
    except Exception:  # It must not cost every other page. Its own says what is wrong.
        return True
