"""Sending the digest to one destination. Apprise speaks the protocols."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any
from urllib.parse import quote, unquote

from beetools.alert.alerts import Alert
from beetools.alert.digest import entries
from beetools.alert.digest.entries import DigestSection
from beetools.alert.digest.mail import as_html
from beetools.alert.digest.text import as_text
from beetools.core import json_text
from beetools.core.cli import shortened
from beetools.core.errors import BeeError, MissingExtra, UsageError

try:
    import apprise
except ImportError:
    raise MissingExtra("--to", "notify") from None

_AMPLE_ROOM = 32768  # Apprise's default. Chats have less, and know only a few of HTML's tags.
_ROOMS = {"ntfy": 4000}  # in bytes, where a server takes less than Apprise thinks
_MOST_MESSAGES = 50  # in one run
_ESCAPED = re.compile(r"[!-/:-@\[-`{-~\n]")  # may cost more than a byte once Apprise has converted it
# Chats read these as a call to everybody, or as a link with a label.
_CHAT_MARKUP = re.compile(r"<(?=[!@#]|\w+:)|@(?=everyone|here|channel|all|room)|\](?=\()")
_SYSTEM_ERROR = re.compile(r".*\[Errno -?\d+\] ([\w ]+).*", re.DOTALL)  # inside the libraries' own words


def destinations_of(url: str, place: int, form: str | None) -> list["Destination"]:
    """A mail's recipients are one each, so that a dead address does not make the others hear twice."""
    whole = Destination(url, place, form)
    count = len(whole.recipients)
    return [Destination(url, place, form, number) for number in range(count)] if count else [whole]


class Destination:
    """An Apprise URL. Any part of one may be a secret, so messages name it by its place and scheme."""

    def __init__(self, url: str, place: int, form: str | None, recipient: int | None = None) -> None:
        self._url = url
        scheme = re.match(r"([a-z0-9]{1,20})://([^/?]*)", url, re.IGNORECASE)
        self.name = f"destination {place}" + (f" ({scheme[1]}://...)" if scheme else "")
        self.id = self.url_id = json_text.digest(url)
        if scheme and (extra := scheme[2].count("@") - 1) > 0:  # Apprise would end the password at its first
            url = url.replace("@", "%40", extra)
        self._complaints: list[str] = []
        self._apprise = apprise.Apprise()
        self._listening(lambda: self._apprise.add(apprise.Apprise.instantiate(url) or []))
        if not self._apprise:
            advice = 'write a password\'s "/", "?" and "#" as %2F, %3F and %23; bee-alert(1) has examples'
            raise UsageError(f"{self.name}: Apprise cannot use this URL; {advice}")
        service: Any = self._apprise[0]
        self._kind = str(service.service_name).lower()
        self._format: str = service.resolve_format()
        self._room = _ROOMS.get(self._kind, service.body_maxlen)
        self._form = form or ("html" if self._format == "html" and self._room >= _AMPLE_ROOM else "text")
        self.recipients = list(service.targets) if self._kind == "e-mail" else []
        if self.recipients and not f"{service.user}{service.password}".isascii():
            raise UsageError(f"{self.name}: a mail login can have only ASCII characters; use an app password")
        if recipient is not None:
            service.targets = [self.recipients[recipient]]
            # Not by the URL, which changes when a colleague joins or leaves.
            self.id = json_text.digest([service.targets[0][1].lower(), self._form])
            self.name += f", recipient {recipient + 1}" if self.recipients[1:] else ""

    def send(self, alerts: list[Alert], now: float) -> Iterator[list[Alert]]:
        """Sends as many messages as it takes. Gives the entries of each but the last, once it has arrived."""
        sections = entries.sections_of(alerts)
        subject = entries.subject_of(sections)
        if self._room >= _AMPLE_ROOM:
            self._notify(_as_lines(alerts) if self._form == "json" else self._body(sections, now), subject)
            return
        room = self._room - min(len(subject) + 20, self._room // 4)  # some put the subject into the body
        parts = entries.parts_of(sections, lambda part: self._size(part) <= room)
        for number, part in enumerate(parts, 1):
            if number > _MOST_MESSAGES:
                raise BeeError(
                    f"{self.name}: {_MOST_MESSAGES} messages are sent, and the rest waits for the next run"
                )
            self._notify(
                self._body(part, now), f"{subject} ({number}/{len(parts)})" if parts[1:] else subject
            )
            if number < len(parts):
                yield [entry for section in part for entry in section.entries]

    def _body(self, sections: list[DigestSection], now: float) -> str:
        if self._form == "html":
            return as_html(sections, now)
        if self._form == "json":
            return _as_lines(one for section in sections for one in section.entries)
        return _CHAT_MARKUP.sub("\\g<0>\u200b", as_text(sections))

    def _size(self, sections: list[DigestSection]) -> int:
        text = self._body(sections, 0) if self._form != "html" else as_text(sections)
        return len(text.encode()) + (self._format != "text") * len(_ESCAPED.findall(text))

    def _notify(self, body: str, subject: str) -> None:
        body_format = "html" if self._form == "html" else "text"
        if self._kind == "rocket.chat" and self._form != "html":
            # It shows the backslashes of Apprise's escaping, and they break a link.
            body_format, body = "markdown", re.sub(r"(?m)^(?!https?://).*", _without_emphasis, body)
        if not self._listening(lambda: self._apprise.notify(body, subject, body_format=body_format)):
            cause = self._without_secrets(" ".join(dict.fromkeys(self._complaints))) or "no reason was given"
            raise BeeError(f"{self.name}: not delivered: {shortened(cause, 400).rstrip('.')}")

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


def _as_lines(alerts: Iterable[Alert]) -> str:
    return "\n".join(json_text.to_text(one.as_record()) for one in alerts)


def _without_emphasis(line: re.Match[str]) -> str:
    return re.sub(r"[*_~`]", r"\\\g<0>", line[0])
