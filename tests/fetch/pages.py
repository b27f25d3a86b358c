"""What the tests of bee-fetch look at."""

from tests.webserver import Answer


def outcome(page):
    return page["error"]["kind"] if "error" in page else page["status"]


def outcomes(pages):
    return [outcome(page) for page in pages]


def urls(server, count):
    return [f"{server.url}/{n}" for n in range(count)]


def robots_txt(text):
    return Answer(text, content_type="text/plain")
