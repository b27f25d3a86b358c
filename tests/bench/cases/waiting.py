"""What a crawl costs while it has nothing to do."""

import json
import time

from tests.bench.commands import running
from tests.bench.figures import Figure, expect
from tests.bench.nginx import serving
from tests.bench.processes import cpu_seconds, peak_megabytes
from tests.bench.shop import Shop, rules_for

_SECONDS_TO_SETTLE, _SECONDS_WATCHED = 8, 15


def idle(folder):
    """the share of one core that a waiting crawl takes, with all its stages"""
    Shop(20).write_to(folder / "site")
    with serving(folder / "site") as origins:
        (folder / "polite.json").write_text(rules_for(origins, delay=600, per_host=1))
        yield _share(folder, "pop --follow, while a host's delay runs", "bee-crawl polite.json", "pop")
        daily = json.loads(rules_for(origins))
        for rule in (*daily["seed"], *daily["seeker"]["shelves"]):
            rule["revisit_interval"] = "24h"
        (folder / "daily.json").write_text(json.dumps(daily))
        yield _share(folder, "--forever, between passes", "bee-crawl --forever daily.json", "seed")


def _share(folder, what, command, waiting_stage):
    with running(command, folder) as crawl:
        time.sleep(_SECONDS_TO_SETTLE)
        before = cpu_seconds(crawl.pid)
        time.sleep(_SECONDS_WATCHED)
        used = cpu_seconds(crawl.pid) - before
        expect(waiting_stage in peak_megabytes(crawl.pid), f"{waiting_stage} is not waiting")
    return Figure(what, 100 * used / _SECONDS_WATCHED, "%", at_most=1)
