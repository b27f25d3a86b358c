"""Putting the parts together for one run. What the run does not use is not imported."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from beetools.core.records import Record
from beetools.fetch.body import Text
from beetools.fetch.client import Client
from beetools.fetch.crew import Crew
from beetools.fetch.reading import page_reader
from beetools.fetch.robots import RobotsCache
from beetools.fetch.visits import Door, Visits
from beetools.fetch.wire import Wire, spare_sockets
from beetools.rules.model import Rules


@dataclass
class Options:
    concurrency: int
    warc: Path | None = None
    replay: Path | None = None
    save: Path | None = None


def assemble(
    rules: Rules, options: Options, crew: Crew, deliver: Callable[[Record, Text | None], None]
) -> Visits:
    robots, scope = RobotsCache(crew.open), rules.scope()
    sockets = max(1, spare_sockets(options.concurrency) // len(rules.fetchers))
    clients: dict[str, tuple[Client, Door]] = {}
    for name, fetcher in rules.fetchers.items():
        read = page_reader(fetcher.max_size)
        client = Client(fetcher, Wire(fetcher, sockets), crew, scope, robots)
        clients[name] = client, lambda trip, request, read=read: trip.follow(request, read)
    return Visits(rules, clients, deliver)
