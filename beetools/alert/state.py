"""The state file: how far each site has been told of, and to whom."""

import contextlib
import dataclasses
import fcntl
import logging
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from beetools.alert.alerts import Alert
from beetools.alert.backlog import Backlog, UntoldMove
from beetools.core import json_text
from beetools.core.errors import BeeError, UsageError
from beetools.core.records import Record
from beetools.present.health import OK
from beetools.present.moves import Move

log = logging.getLogger(__name__)

_SIGNATURE, _VERSION = "bee-alert", 2


@dataclass
class Bookmark:
    """How far one site's history has been told: up to a change, but for the backlogs of some products."""

    change_id: int = 0
    change_at: int = 0
    condition: str = OK
    backlogs: dict[str, Backlog] = field(default_factory=dict)  # by key
    targets: dict[str, float] = field(default_factory=dict)  # by key, those that a price was compared with
    # Only the bookmark `STANDING` has these.
    # Since when each waits, or None once told.
    standing: dict[str, float | None] = field(default_factory=dict)
    # By offer, my products that it last matched.
    rivals: dict[str, list[Record]] = field(default_factory=dict)


Position = dict[str, Bookmark]  # by the id of the site's history
STANDING = "standing"  # the id of the bookmark for what is no site's history: my position, and failed crawls


@dataclass
class State:
    """What one job of bee-alert remembers from run to run."""

    ran_at: float | None = None
    position: Position = field(default_factory=dict)  # all destinations have been told this much
    own_positions: dict[str, Position] = field(default_factory=dict)  # of those that were told otherwise
    recent: list[Alert] = field(default_factory=list)  # for the Atom feed, the latest first
    # The entries of each digest that was sent in part.
    sent: dict[str, list[str]] = field(default_factory=dict)


class StateFile:
    """Where the state is kept. Without a name, it is kept nowhere."""

    def __init__(self, name: str | None) -> None:
        self._name = name
        self._path = Path(os.path.realpath(name or "."))

    @contextlib.contextmanager
    def locked(self) -> Iterator[State]:
        """A second run waits for the first, and so does not tell the same again."""
        if self._name is None:
            yield State()
            return
        try:
            self._read()  # before a lock file is left beside something that is not ours
            lock = os.open(f"{self._path}.lock", os.O_CREAT | os.O_RDWR, 0o600)
        except OSError as error:
            raise UsageError(f"{self._name}: {error.strerror}; name another file with --state") from None
        try:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                log.warning("%s: waiting for another bee-alert that is using it", self._name)
                fcntl.flock(lock, fcntl.LOCK_EX)
            yield self._read()
        finally:
            os.close(lock)

    def _read(self) -> State:
        if self._path.exists() and not self._path.is_file():
            raise UsageError(f'"{self._name}" is not a plain file; name one with --state')
        try:
            with self._path.open("rb") as file:
                content = file.read(32)
                if _SIGNATURE.encode() in content:
                    return self._parsed(content + file.read())
        except FileNotFoundError:
            return State()
        if content.strip():
            raise UsageError(
                f"{self._name}: this is not a state file of bee-alert; name another with --state"
            )
        return State()

    def _parsed(self, content: bytes) -> State:
        try:
            saved = json_text.loads(content)
            if saved[_SIGNATURE] > _VERSION:
                raise UsageError(f"{self._name}: a newer beetools wrote this file; upgrade beetools")
            own = {name: _position(one) for name, one in saved["own_positions"].items()}
            recent = [Alert(**one) for one in saved["recent"]]
            return State(saved["ran_at"], _position(saved["position"]), own, recent, saved.get("sent", {}))
        except (ValueError, TypeError, KeyError, AttributeError):
            advice = "restore it, or delete it to start from the latest pass"
            raise UsageError(f"{self._name}: the file is damaged; {advice}") from None

    def save(self, state: State) -> None:
        """The file holds the old state or the new, whenever the process is killed."""
        if self._name is None:
            return
        fields = {one.name: getattr(state, one.name) for one in dataclasses.fields(state)}
        draft = f"{self._path}.part"
        try:
            with open(os.open(draft, os.O_CREAT | os.O_WRONLY | os.O_TRUNC, 0o600), "wb") as file:
                file.write(json_text.dumps({_SIGNATURE: _VERSION, **fields}))
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, self._path)
        except OSError as error:
            raise BeeError(f"{self._name}: not written: {error.strerror}; mend that and run again") from None


def _position(saved: Record) -> Position:
    def backlog(one: Record) -> Backlog:
        moves = [UntoldMove(**untold | {"move": Move(**untold["move"])}) for untold in one["moves"]]
        return dataclasses.replace(Backlog(**one), moves=moves)

    return {
        name: Bookmark(**mark | {"backlogs": {key: backlog(one) for key, one in mark["backlogs"].items()}})
        for name, mark in saved.items()
    }
