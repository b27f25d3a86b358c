"""Sending the digest to one destination. Apprise speaks the protocols."""

import logging
import re
from collections.abc import Callable
from urllib.parse import quote, unquote

from beetools.alert.alerts import Alert
from beetools.alert.digest import entries
from beetools.alert.digest.mail import as_html
from beetools.alert.digest.text import as_text
from beetools.core import json_text
from beetools.core.cli import shortened
from beetools.core.errors import BeeError, MissingExtra, UsageError

try:
    import apprise
except ImportError:
    raise MissingExtra("--to", "notify") from None

_LEAST_ROOM_FOR_HTML = 32768  # chats that take HTML have less, and know only a few of its tags
# Chats read these as a call to everybody, or as a link with a label.
_CHAT_MARKUP = re.compile(r"<(?=[!@#]|\w+:)|@(?=everyone|here|channel|all|room)|\](?=\()")
_SYSTEM_ERROR = re.compile(r".*\[Errno -?\d+\] ([\w ]+).*", re.DOTALL)  # inside the libraries' own words


class Destination:
    """An Apprise URL. Any part of one may be a secret, so messages name it by its place and scheme."""

    def __init__(self, url: str, place: int, form: str | None) -> None:
        self._url = url
        scheme = re.match(r"[a-z0-9]{1,20}://", url, re.IGNORECASE)
        self.name = f"destination {place}" + (f" ({scheme[0]}...)" if scheme else "")
        self.id = json_text.digest(url)
        self._complaints: list[str] = []
        self._apprise = apprise.Apprise()
        self._listening(lambda: self._apprise.add(apprise.Apprise.instantiate(url) or []))
        if not self._apprise:
            raise UsageError(f"{self.name}: Apprise cannot use this URL; bee-alert(1) has examples")
        service = self._apprise[0]
        self._room = service.body_maxlen - 200  # for a subject that is put into the body
        takes_html = service.resolve_format() == "html" and service.body_maxlen >= _LEAST_ROOM_FOR_HTML
        self._form = form or ("html" if takes_html else "text")

    def send(self, alerts: list[Alert], now: float) -> None:
        body, subject = self._body(alerts, now), entries.subject_of(alerts)
        body_format = "html" if self._form == "html" else "text"
        if not self._listening(lambda: self._apprise.notify(body, subject, body_format=body_format)):
            cause = self._without_secrets(" ".join(dict.fromkeys(self._complaints))) or "no reason was given"
            raise BeeError(f"{self.name}: not delivered: {shortened(cause, 400).rstrip('.')}")

    def _body(self, alerts: list[Alert], now: float) -> str:
        if self._form == "html":
            return as_html(alerts, now)
        if self._form == "json":
            return "\n".join(json_text.to_text(one.as_record()) for one in alerts)
        most = min(entries.MOST_ENTRIES, len(alerts))
        while True:
            text = _CHAT_MARKUP.sub("\\g<0>\u200b", as_text(alerts, most))
            if len(text) <= self._room or not most:
                return text
            most = most * 3 // 4

    def _listening(self, call: Callable[[], object]) -> bool:
        """Keeps Apprise's log from the screen, even under --debug, as it quotes URLs."""
        complaints = self._complaints = []

        class Listener(logging.Handler):
            def emit(self, record: logging.LogRecord) -> None:
                # The cause of a failed connection is only in a debug line.
                if record.levelno >= logging.WARNING or "Exception: " in record.getMessage():
                    complaints.append(_SYSTEM_ERROR.sub(r"\1", record.getMessage()))

        logger, listener = logging.getLogger("apprise"), Listener()
        logger.propagate = False
        logger.setLevel(logging.DEBUG)
        logger.addHandler(listener)
        try:
            return bool(call())
        finally:
            logger.removeHandler(listener)

    def _without_secrets(self, text: str) -> str:
        """Hides every part of the URL, as Apprise's services keep their tokens in any of them."""
        parts = re.split(r"[/:@?&=,#]+", self._url.partition("://")[2])
        spellings = {
            spelling for part in parts for spelling in (part, unquote(part), quote(unquote(part))) if spelling
        }
        for spelling in sorted(spellings, key=len, reverse=True):
            pattern = re.escape(spelling)
            text = re.sub(pattern if len(spelling) > 5 else rf"(?i)(?<!\w){pattern}(?!\w)", "***", text)
        return text
