import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.demo.shop import DemoShop
from tests.postgres import PostgresServer, server_programs
from tests.shell import Shell
from tests.simulation import Simulation
from tests.webserver import WebServer

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A background job inherits an ignored SIGINT, and would pass that on to the commands under test.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def sh(tmp_path):
    shell = Shell(tmp_path)
    yield shell
    shell.close()


@pytest.fixture
def new_server():
    servers = []

    def start(address="127.0.0.1", **options):
        servers.append(WebServer(address, **options))
        return servers[-1]

    yield start
    for running in servers:
        running.close()


@pytest.fixture
def server(new_server):
    return new_server()


@pytest.fixture
def demo_rules():
    return Path(__file__).with_name("demo").joinpath("shop.toml").read_text()


@pytest.fixture
def shop(server, sh, demo_rules):
    """The demo shop, with its rules in shop.toml and $BEE_RULES."""
    sh.use_rules(demo_rules.replace("https://shop.example", server.url))
    return DemoShop(server)


@pytest.fixture(scope="session")
def postgres():
    if not server_programs():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "needs a PostgreSQL server: apt install postgresql"
        )
    with PostgresServer() as running:
        yield running


@pytest.fixture(params=["sqlite", "postgres"])
def db_name(request, sh):
    """An empty database of each kind, also in $DB."""
    is_file = request.param == "sqlite"
    sh.env["DB"] = str(sh.folder / "c.db") if is_file else request.getfixturevalue("postgres").new_database()
    return sh.env["DB"]


@pytest.fixture
def sim(db_name, shop, sh):
    with Simulation(db_name, shop, sh.read("shop.toml")) as simulation:
        yield simulation
