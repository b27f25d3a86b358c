"""Delivery through Apprise to a real mail server and a real HTTP server."""

import base64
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

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("left"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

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
    told = "".join(messages(server))
    assert max(len(message.encode()) for message in messages(server)) < 4096
    assert told.count("https://shop.example/p/") == 90 and "<!" not in told and "@everyone" not in told


def test_a_digest_that_breaks_off_goes_on_where_it_stopped(clock, run, server, hook):
    clock.crawl("c.db", priced(*[10] * 120), priced(*[8] * 120))
    server.otherwise = lambda _: Answer(status=429) if len(server.visits()) == 2 else "OK"
    to = ("--to", f"{hook.replace('json', 'ntfy')}/prices?mode=private")
    run(*STATE, *to, status=1)
    run(*STATE, *to)
    run(*STATE, *to)
    urls = [line for message in messages(server) for line in message.splitlines() if line.startswith("https")]
    assert len(urls) == len(set(urls)) == 120


def test_rocket_chat_gets_addresses_as_they_are(clock, run, server, hook):
    clock.crawl("c.db", *([page("tin-mug_(2)", name="*Mug*", price=price)] for price in (10, 8)))
    run("c.db", "--to", f"{hook.replace('json://', 'rocket://hook/token@')}/?mode=webhook")
    lines = json.loads(server.visits()[0].body)["text"].splitlines()
    assert {"https://shop.example/p/tin-mug_(2)", r"\*Mug\*"} < set(lines)


def test_a_dead_address_makes_no_colleague_hear_twice_even_once_it_is_removed(clock, run, mailbox):
    clock.crawl("c.db", priced(10), priced(9))
    for _ in range(2):
        run(*STATE, "--to", f"{mailbox.url},left@shop.example", status=1)
    run(*STATE, "--to", mailbox.url)
    assert [mail["To"] for mail in mailbox.mails] == ["buyer@shop.example"]


def test_a_password_may_have_an_at_sign(clock, run, server, hook):
    clock.crawl("c.db", priced(10), priced(9))
    run("c.db", "--to", hook.replace("://", "://bee:Summer@127.0.0.2@"))
    login = server.visits()[0].headers["Authorization"].removeprefix("Basic ")
    assert base64.b64decode(login) == b"bee:Summer@127.0.0.2"


def test_a_mail_password_that_smtp_cannot_carry_is_refused_by_its_cause(clock, sh, mailbox):
    clock.crawl("c.db", priced(10))
    url = mailbox.url.replace("://", "://bee:grüße@")
    assert "only ASCII" in sh(f"bee-alert --to '{url}' c.db", status=2).err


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
