"""`/theme.css`, which every page loads after the stylesheet to override its `--hp-*` properties."""

from starlette.responses import Response

from hippo_web.handling import Visit, view


@view("/theme.css")
def theme(visit: Visit) -> Response:
    return Response("", media_type="text/css")
