"""What the tests of bee-fetch look at."""

from itertools import pairwise

from tests.webserver import Answer


def outcome(page):
    return page["error"]["kind"] if "error" in page else page["status"]


def outcomes(pages):
    return [outcome(page) for page in pages]


def urls(server, count):
    return [f"{server.url}/{n}" for n in range(count)]


def gaps(server):
    return [later.at - earlier.at for earlier, later in pairwise(server.visits())]


def robots_txt(text):
    return Answer(text, content_type="text/plain")
