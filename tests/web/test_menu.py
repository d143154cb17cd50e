"""The menu lists a page only where it is used."""

import re

from support.remembering import remember

SELDOM_USED = {"/facts", "/inbox", "/setup", "/conflicts"}


def test_pages_join_the_menu_once_they_are_used(shop, dashboard):
    board = dashboard()

    def listed():
        frame = board.get("/notes").partition("<main")[0]
        return SELDOM_USED & set(re.findall(r'href="(.*?)"', frame))

    assert listed() == set()
    for address in SELDOM_USED:
        board.get(address)
    remember(shop, "Always use tabs in the build scripts")
    remember(shop, "Never use tabs in the build scripts")
    shop.hippo("sleep")
    assert listed() == {"/conflicts"}
    shop.hippo("facts", "init")
    assert listed() == SELDOM_USED
