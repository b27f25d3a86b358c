import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.shell import Shell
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
