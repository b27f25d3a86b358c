"""Form login: before the first page, and again when the session lapses. One job logs in for all."""

import contextlib
import logging
import math
import threading

from beetools.core.urls import host_of, origin_of, resolve, site_of, without_credentials
from beetools.fetch.auth import forms
from beetools.fetch.body.reading import Reader
from beetools.fetch.context import FetchContext
from beetools.fetch.errors import FetchError, is_retryable_status
from beetools.fetch.http.messages import Request, Response
from beetools.fetch.schedule.jobs import JobEvent, Steps, clock
from beetools.rules.model import Login

log = logging.getLogger(__name__)

_ADVICE = "check the names and values in the login's form"
_LOGINS_A_TASK = 2
# A refused password is not tried again soon, lest the account be locked.
_REFUSAL_SECONDS, _ERROR_SECONDS = 600, 0.9
_FORBIDDEN_IS_IGNORED_FOR = 60


class _SentToLogin(Exception):
    pass


class FormLogin:
    """The download handler for a fetcher with a `login`. It learns which signals mean a lapsed session."""

    def __init__(self, login: Login, read: Reader) -> None:
        self._url = without_credentials(resolve(None, login.url) or login.url)
        self._values = login.form
        self._read = read
        _, path, query = page = _page(self._url)
        self._pages = {page}
        # What each link to the login page holds. None for the home page, which members link to as well.
        self._link_word = path.rpartition("/")[2] if path or query else None
        self._lock = threading.Lock()
        self._session = 0  # counts the logins
        self._has_worked = False
        self._login_done: JobEvent | None = None
        self._failure: FetchError | None = None
        self._failure_holds_until = self._forbidden_counts_from = -math.inf
        self._form_means_lapse: bool | None = None  # some shops show it to members too
        self._link_means_lapse: bool | None = None  # None until a member's page has lacked it

    def fetch(self, context: FetchContext, request: Request) -> Steps[Response]:
        def check(following: Request) -> None:
            # Much else leads to a home page, so there only its form tells of a lapse.
            if self._is_login_page(following.url) and any(_page(following.url)[1:]):
                raise _SentToLogin
            context.check_scope(following)

        session = (yield from self._session_after(0, context)) if context.is_allow_listed(request.url) else 0
        if not session or self._is_login_page(request.url):
            return (yield from context.follow(request, self._read))
        for logins in range(_LOGINS_A_TASK + 1):
            if logins:
                session = yield from self._session_after(session, context)
            with contextlib.suppress(_SentToLogin):
                response = yield from context.follow(request, self._read, check)
                if not self._shows_lapse(response, is_after_new_login=logins > 0):
                    self._has_worked = True
                    return response
        failure = FetchError("blocked", f"sent back to the login page; {_ADVICE}", retryable=self._has_worked)
        if not self._has_worked:
            self._give_up(failure)
        raise failure

    def _is_login_page(self, url: str) -> bool:
        """Where the query picks the page, as in "index.php?route=login", it must agree too."""
        site, path, query = _page(url)
        return any((site, path) == known[:2] and known[2] <= query for known in tuple(self._pages))

    def _shows_lapse(self, response: Response, is_after_new_login: bool) -> bool:
        """Does the page say that we are logged out? A sign that survives a fresh login is then ignored."""
        if response.status in (401, 403):
            if is_after_new_login:
                self._forbidden_counts_from = clock() + _FORBIDDEN_IS_IGNORED_FOR
            return clock() >= self._forbidden_counts_from
        if not (response.is_success and "html" in response.media_type):
            return False
        if not forms.asks_for_password(response, self._values):
            self._form_means_lapse = True
            return self._invites_to_log_in(response, is_after_new_login)
        if is_after_new_login and self._form_means_lapse is None:
            self._form_means_lapse = False
        return self._form_means_lapse is not False and not is_after_new_login

    def _invites_to_log_in(self, response: Response, is_after_new_login: bool) -> bool:
        """Does the page link to the login? Many shops just show a guest that link and the public prices."""
        if self._link_means_lapse is False or self._link_word is None:
            return False
        if not any(map(self._is_login_page, forms.links_with(response, self._link_word))):
            self._link_means_lapse = True
            return False
        if is_after_new_login:
            self._link_means_lapse = False
        return bool(self._link_means_lapse)

    def _session_after(self, lapsed: int, context: FetchContext) -> Steps[int]:
        """The number of a session later than `lapsed`, after a login if there is none yet."""
        asked_at = clock()
        while True:
            with self._lock:
                if self._failure and asked_at < self._failure_holds_until:
                    context.last_response = None
                    raise self._failure.about("the login failed")
                event = self._login_done
                if event is None and self._session > lapsed and not self._failure:
                    return self._session
                self._login_done = event or JobEvent()
            if event:
                yield event
            else:
                yield from self._log_in_for_all(FetchContext(context.client, context.job, self._url))

    def _log_in_for_all(self, context: FetchContext) -> Steps[None]:
        try:
            yield from self._log_in(context)
            self._session, self._failure = self._session + 1, None
            log.debug("logged in at %s", host_of(self._url))
        except FetchError as failure:
            if failure.kind == "deferred":
                raise
            self._give_up(failure)
        finally:
            with self._lock:
                assert self._login_done
                context.job.events_to_set += (self._login_done,)
                self._login_done = None

    def _give_up(self, failure: FetchError) -> None:
        if not (failure.retryable or self._failure):
            log.error("cannot log in at %s: %s", host_of(self._url), failure.message)
        self._failure_holds_until = clock() + (_ERROR_SECONDS if failure.retryable else _REFUSAL_SECONDS)
        self._failure = failure

    def _log_in(self, context: FetchContext) -> Steps[None]:
        def check(request: Request) -> None:
            is_downgrade = request.url.startswith("http:") and self._url.startswith("https:")
            if request.body is not None and (is_downgrade or not context.is_allow_listed(request.url)):
                where = origin_of(request.url)
                raise FetchError(
                    "off_site", f"the password would go to {where}; the rules must name that host"
                )

        form = yield from context.follow(Request(self._url, is_secret=True), self._read, check)
        if is_retryable_status(form.status):
            raise form.as_error()
        if forms.asks_for_password(form, self._values) and not self._session:
            self._pages.add(_page(form.url))
        request = forms.submission(form, self._values, context.client.fetcher.encoding)
        check(request)
        answer = yield from context.follow(request, self._read, check)
        is_back_at_form = answer.url == request.url or self._is_login_page(answer.url)
        if is_retryable_status(answer.status):
            raise answer.as_error()
        if is_back_at_form and (answer.status >= 400 or forms.asks_for_password(answer, self._values)):
            why = "the form came back" if answer.is_success else answer.as_error().message
            inputs = ", ".join(forms.input_names(form))
            raise FetchError(
                "blocked", f"{why}; {_ADVICE}{inputs and f' (the page has: {inputs})'}", retryable=False
            )


def _page(url: str) -> tuple[str, str, frozenset[str]]:
    """The site, path and query pairs that identify a page."""
    path, _, query = url.split("/", 3)[3].partition("?")
    # A pair that holds an address says where to go afterwards, not which page this is.
    pairs = (
        pair
        for pair in query.split("&")
        if pair and not pair.lower().partition("=")[2].startswith(("/", "%2f", "http"))
    )
    return site_of(url), path.partition(";")[0].rstrip("/"), frozenset(pairs)
