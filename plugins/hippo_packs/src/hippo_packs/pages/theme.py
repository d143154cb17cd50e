"""Choosing a theme, and `/theme.css`, which overrides every page's `--hp-*` properties."""

from hippo_core.errors import HippoError
from hippo_packs.plugin import PackSettings
from hippo_packs.themes.choosing import offered_themes, require_theme
from hippo_packs.themes.stylesheet import Theme
from hippo_web.handling import Response, Values, Visit, action, view


@view("/theme.css")
def stylesheet(visit: Visit) -> Response:
    try:
        name = PackSettings.of(visit.app).theme
        css = require_theme(visit.app, name).css() if name else ""
    except (HippoError, OSError):
        css = "/* The chosen theme cannot be used. The page Themes says why. */\n"
    return Response(css, media_type="text/css")


@view("/themes", "themes.html")
def themes(visit: Visit) -> Values:
    app, in_use = visit.app, ""
    if chosen := PackSettings.of(app).theme:
        with app.as_warning():
            require_theme(app, chosen)
            in_use = chosen
    return {
        "themes": offered_themes(app),
        "chosen": chosen,
        "in_use": in_use,
        "plain": Theme({}),
    }


@action("/themes", scope="curate", back="/themes")
def choose(visit: Visit) -> str:
    if visit.caller.name:
        raise HippoError("the theme is the server's setting; run `hippo config set theme` there")
    if name := visit.text("name"):
        require_theme(visit.app, name)
        visit.app.edit_settings(lambda table: table.update(theme=name))
    elif PackSettings.of(visit.app).theme:
        visit.app.edit_settings(lambda table: table.pop("theme", None))
    return f"The theme is now {name or 'the default'}."
