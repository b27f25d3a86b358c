"""Delivery through Apprise to a real mail server and a real HTTP server."""

import email.policy
import json
import threading
import time

import pytest
from aiosmtpd.controller import Controller

from tests.alert.passes import DAY, page, priced
from tests.shell import free_ports, wait_until
from tests.webserver import Answer

STATE = ("--state", "told", "c.db")


class Mailbox:
    def __init__(self):
        self.mails, self.reply = [], "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.reply.startswith("250"):
            self.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return self.reply


@pytest.fixture
def mailbox():
    box, (port,) = Mailbox(), free_ports(1)
    box.url = f"mailto://127.0.0.1:{port}?from=bee@shop.example&to=buyer@shop.example"
    controller = Controller(box, hostname="127.0.0.1", port=port)
    controller.start()
    yield box
    controller.stop()


@pytest.fixture
def hook(server):
    server.otherwise = "OK"
    return server.url.replace("http", "json")


def messages(server, path="/"):
    return [json.loads(visit.body)["message"] for visit in server.visits(path) if visit.status == 200]


def test_mail_gets_html_with_a_plain_part_and_nothing_when_there_is_nothing(clock, run, mailbox, monkeypatch):
    clock.crawl("c.db", *([page(1, name="Größe <b>", price=price, currency="EUR")] for price in (10, 8)))
    monkeypatch.setenv("BEE_ALERT_TO", f"{mailbox.url},\n {mailbox.url}&format=text")
    assert run(*STATE) == run(*STATE) == ""
    rich, plain = mailbox.mails
    assert rich["Subject"] == "1 price drop"
    assert 'href="https://shop.example/p/1"' in rich.get_body(["html"]).get_content()
    assert {"Größe <b>", "https://shop.example/p/1"} < {*rich.get_body(["plain"]).get_content().splitlines()}
    assert (
        "10.00 → 8.00 EUR (−20%)" in plain.get_content() and "https://shop.example/p/1" in plain.get_content()
    )


def test_a_failing_destination_catches_up_and_the_other_hears_nothing_twice(
    clock, run, mailbox, server, hook
):
    both = (*STATE, "--to", mailbox.url, "--to", hook)
    mailbox.reply = "451 Try later"
    clock.crawl("c.db", priced(10), priced(9))
    run(*both, status=1)
    clock.crawl("c.db", priced(8))
    run(*both, status=1)
    mailbox.reply = "250 OK"
    clock.crawl("c.db", priced(8))
    run(*both)
    run(*both)
    assert [message.split("\n")[3] for message in messages(server)] == [
        "10.00 → 9.00 EUR (−10%)",
        "9.00 → 8.00 EUR (−11%)",
    ]
    (mail,) = mailbox.mails
    assert "was 10.00" in mail.get_body(["plain"]).get_content()


def test_a_corrected_url_gets_what_the_wrong_one_missed(clock, run, server, hook):
    server.pages["/wrong"] = Answer(status=404)
    clock.crawl("c.db", priced(10), priced(9))
    run(*STATE, "--to", f"{hook}/other", "--to", f"{hook}/wrong", status=1)
    clock.crawl("c.db", priced(9))
    run(*STATE, "--to", f"{hook}/other", "--to", f"{hook}/right")
    assert messages(server, "/right") == messages(server, "/other") != []


def test_a_chat_gets_a_digest_that_fits_and_calls_nobody(clock, run, server, hook):
    name = "<!channel> @everyone " + "long " * 20
    clock.crawl("c.db", *([page(key, name=name, price=price) for key in range(90)] for price in (10, 8)))
    run("c.db", "--to", f"{hook.replace('json', 'ntfy')}/prices?mode=private")
    (message,) = messages(server)
    assert len(message) < 7800 and "more at shop.example" in message
    assert "<!" not in message and "@everyone" not in message


def test_a_failure_names_its_cause_and_no_secret(clock, sh, server, hook):
    clock.crawl("c.db", priced(10), priced(9))
    server.otherwise = Answer("No hunter22", 403)
    closed = f"127.0.0.1:{free_ports(1)[0]}"
    urls = [
        f"{hook}/hunter22?+Token=hunter33",
        f"json://u:hunter44@{closed}/hunter55",
        f"mailto://u:hunter66@{closed}?from=a@b.example",
    ]
    sh.env["BEE_ALERT_TO"] = " ".join(urls)
    refused, *unreachable = sh("bee-alert -v --debug --state told c.db", status=1).err.splitlines()
    assert "403" in refused and ["refused" in line for line in unreachable] == [True, True]
    assert "hunter" not in refused + "".join(unreachable) + sh.read("told")


def test_a_second_run_waits_and_a_killed_one_repeats_only_the_delivery_under_way(clock, sh, server, hook):
    clock.now = time.time() - 2 * DAY
    clock.crawl("c.db", priced(10), priced(9))
    released = threading.Event()
    server.pages["/slow"] = lambda _: released.wait(60) and "OK"
    command = f"bee-alert --state told --to {hook}/quick --to {hook}/slow c.db"
    first = sh.start(command)
    wait_until(lambda: server.visits("/slow"))
    sh.write("second.err", "")
    second = sh.start(f"{command} 2>> second.err")
    wait_until(lambda: "waiting" in sh.read("second.err"))
    sh.signal(first)
    first.wait()
    released.set()
    assert second.wait() == 0
    sh(command)
    assert server.paths() == ["/quick", "/slow", "/slow"]
