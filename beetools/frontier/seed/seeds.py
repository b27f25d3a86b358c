"""The seeds of one `seed` command, from the rules, the arguments and a list."""

import logging
import tempfile
from collections.abc import Iterator
from typing import IO

from beetools.core import json_text
from beetools.core.errors import BadRecord, UsageError
from beetools.core.jsonl import Input
from beetools.core.record_keys import check_task
from beetools.core.records import JOBS, Record, jobs_of
from beetools.frontier.seed.seed_list import is_table, read_table
from beetools.frontier.seed.watchlist import as_watched
from beetools.frontier.specs import queueable
from beetools.rules.model import Rules
from beetools.rules.spelling import unknown
from beetools.tables.reading import LARGEST_FILE, seekable

log = logging.getLogger(__name__)

_SAMPLE_BYTES = 1 << 16


class Seeds:
    """The checked seeds. They are kept in a temporary file, as a list may be long and is read again."""

    def __init__(
        self, rules: Rules, seekers: list[str], miners: list[str], is_watchlist: bool = False
    ) -> None:
        self._rules = rules
        self._is_watchlist = is_watchlist
        self._jobs: Record = {"seekers": seekers, "miners": miners} if seekers or miners else {}
        self._file = tempfile.SpooledTemporaryFile(1 << 20)  # noqa: SIM115
        self.count = self.bad_lines = 0
        try:
            self._check_names(self._jobs)
        except BadRecord as problem:
            raise UsageError(f"{rules.name or 'no rules were named with -r'}: {problem}") from None

    def __iter__(self) -> Iterator[Record]:
        self._file.seek(0)
        return map(json_text.loads, self._file)

    def add_those_of_the_rules(self) -> None:
        for seed in self._rules.seeds:
            if "url" in seed:
                self._keep(seed | self._jobs)

    def add_argument(self, url: str) -> None:
        try:
            self._keep(self._completed({"url": url}))
        except BadRecord as problem:
            advice = f'; did you mean "https://{url}"?' if "://" not in url else ""
            raise UsageError(f"{problem}{advice}") from None

    def add_list(self, source: IO[bytes], name: str) -> None:
        with seekable(source) as file:
            start = file.read(_SAMPLE_BYTES)
            file.seek(0)
            if is_table(start, name):
                self._add_table(file.read(LARGEST_FILE + 1), name)
            else:
                lines = Input(self._completed, file.fileno(), name)
                for seed in lines:
                    self._keep(seed)
                self.bad_lines += lines.bad_lines

    def _add_table(self, content: bytes, name: str) -> None:
        for number, task in read_table(content, name, is_watchlist=self._is_watchlist):
            try:
                self._keep(self._completed(task))
            except BadRecord as problem:
                self.bad_lines += 1
                log.error("%s: line %d: %s; skipped", name, number, problem)

    def _completed(self, task: Record) -> Record:
        """With the keys that the rules' first seed lends it."""
        lent = dict(self._rules.seeds[0]) if self._rules.seeds else {}
        if self._jobs:
            lent = {key: lent[key] for key in ("fetcher",) if key in lent} | self._jobs
        if jobs_of(check_task(task), "seekers") is not None:
            self._check_names(task)
            lent = {key: value for key, value in lent.items() if key not in JOBS}
        seed = queueable(lent | {key: value for key, value in task.items() if value is not None})
        if lent.get("context") and task.get("context"):
            seed["context"] = lent["context"] | task["context"]
        return seed

    def _check_names(self, task: Record) -> None:
        for kind, defined in (("seeker", self._rules.seekers), ("miner", self._rules.miners)):
            for name in task.get(f"{kind}s") or ():
                if self._rules.name and name not in defined:
                    raise BadRecord(unknown(kind, name, defined))

    def _keep(self, seed: Record) -> None:
        seed = as_watched(seed, self._rules) if self._is_watchlist else seed
        self._file.write(json_text.dumps(seed) + b"\n")
        self.count += 1
