"""A form that came when it could not be taken. The answer holds it; the server keeps nothing."""

from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import parse_qsl, quote

from starlette.requests import Request
from starlette.responses import HTMLResponse

from hippo_web import templating
from hippo_web.handling import is_own_address


class Unsent(NamedTuple):
    address: str
    fields: Mapping[str, str]

    def page(self, reason: str, status: int, *, button: str = "Send it again") -> HTMLResponse:
        """Shows what was typed, with a button that sends it."""
        template = templating.environment().get_template("unsent.html")
        return HTMLResponse(template.render(unsent=self, reason=reason, button=button), status)


async def read_form(request: Request) -> dict[str, str]:
    fields = parse_qsl((await request.body()).decode(errors="replace"), keep_blank_values=True)
    # Browsers send every line break in a form as CRLF.
    return {name: value.replace("\r\n", "\n") for name, value in fields}


def unsent_in(request: Request, form: Mapping[str, str]) -> Unsent | None:
    address = quote(request.scope["path"], errors="replace")
    is_form = request.method == "POST" and form and is_own_address(address)
    return Unsent(address, form) if is_form else None
