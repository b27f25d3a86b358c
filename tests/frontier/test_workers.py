"""Several workers on PostgreSQL, on a clock that the test moves."""

import threading
from unittest import mock

import pytest

from beetools.db.opening import open_database
from beetools.frontier.pop.leasing import Leasing
from beetools.frontier.push.pushing import Pusher
from beetools.frontier.workers import LONGEST_SILENCE, START_WITHIN, WorkerRegistry
from tests.shell import wait_until
from tests.whole_shop.store import Store, Watch, anchors


@pytest.fixture
def db_name(postgres):
    return postgres.new_database()


@pytest.fixture
def other_db(db_name, sim):
    """The connection of another worker, which holds the only task."""
    sim.seed()
    with open_database(db_name, may_create=False) as db:
        db.now = sim.db.now
        registry = WorkerRegistry(db, follows=True)
        registry.me.name = "elsewhere:1"
        assert db.transact(lambda: Leasing(db, registry, None, shares_hosts=False).next_batch(1)).tasks
        assert not sim.pop()
        yield db


def seconds_until_a_task_comes(sim):
    return next(seconds for seconds in range(1, 60) if sim.pop())


def test_a_worker_that_alone_lost_its_connection_is_dead(sim, other_db):
    other_db.close()
    assert seconds_until_a_task_comes(sim) < START_WITHIN / 2


@pytest.mark.slow
def test_a_worker_that_is_slow_to_get_back_keeps_its_hosts_while_it_may_still_fetch(sim, other_db, postgres):
    postgres.stop()
    postgres.start()
    assert START_WITHIN < seconds_until_a_task_comes(sim) < LONGEST_SILENCE + 5


def test_a_worker_that_is_back_does_not_wait_for_its_old_self(sim, postgres):
    sim.seed()
    assert sim.pop()
    postgres.stop()
    postgres.start()
    assert seconds_until_a_task_comes(sim) < START_WITHIN / 2


def test_a_site_that_two_workers_end_at_once_still_gets_its_held_links_tried(db_name, server):
    store = Store(server)
    store.extra = {"/": anchors("/all"), "/all": anchors("/all?show=rare", "/last")}
    with Watch(db_name, store) as sim, open_database(db_name) as other_db:
        sim.seed(store.url)
        sim.run(most=4)
        sim.push([{"url": "http://cdn.example/map", "hop": 1, "seed_site": store.url[len("http://") :]}])
        here, there = ([task | {"skip": True}] for task in sim.pop())
        other = threading.Thread(target=Pusher(other_db).settle, args=[there])

        def let_the_other_in_before_the_commit():
            other.start()
            wait_until(lambda: not other.is_alive() or sim.db.exists("pg_locks WHERE NOT granted"))

        with mock.patch.object(sim.db, "notify", let_the_other_in_before_the_commit):
            sim.push(here)
        other.join()
        assert [task["url"] for task in sim.pop()] == [f"{store.url}/all?show=rare"]
