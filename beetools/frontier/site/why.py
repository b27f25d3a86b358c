"""`why`: what a crawl made of one URL, or what kept it out."""

from collections.abc import Iterator

from beetools.core import json_text
from beetools.core.durations import timestamp
from beetools.core.errors import UsageError
from beetools.core.urls import site_of
from beetools.crawl.passes import latest_pass
from beetools.crawl.tasks import HELD, OPEN_STATES, POSTPONED, REACHED, SPARED, TASKS, Task
from beetools.db.database import Database
from beetools.frontier.site.knowledge import knowledge_of
from beetools.frontier.site.market import Market
from beetools.frontier.site.sessions import Sessions
from beetools.rules.load import load_rules
from beetools.rules.model import Rules, SeekerRule
from beetools.shop.urls.locales import locale_folder
from beetools.shop.urls.spelling import normalise

_PRODUCTS_SHOWN = 10
_KEPT_OUT = {"robots": "kept out by robots.txt", "off_site": "kept out by scope"}


def why(db: Database, rules: Rules, typed: str) -> list[str]:
    """Explains a URL in lines for a reader. Without rules, it takes "auto" if the crawl ran with those."""
    if not rules.name and (auto := load_rules("auto", {})).digest == latest_pass(db).rules:
        rules = auto
    url = normalise(typed)
    if url is None:
        raise UsageError(f'"{typed}" is not an address like https://shop.example/p/7')
    return [url, *(f"  {line}" for line in _about(db, rules, url))]


def _about(db: Database, rules: Rules, url: str, may_refer: bool = True) -> Iterator[str]:
    tasks = TASKS.select(db, "WHERE url = ? ORDER BY payload", url)
    for task in tasks:
        if task.visited_at or task.state != HELD:
            yield from _about_task(db, task)
        if task.reason:
            yield task.reason if task.is_held else f"not visited again, as {task.reason}"
    other = tasks[0].alias_of if tasks else _as_queued(db, rules, url)
    if other and other != url and may_refer:
        yield f"the crawl knows it as {other}"
        yield from _about(db, rules, other, may_refer=False)
    elif not tasks:
        yield _about_stranger(db, rules, url)


def _about_task(db: Database, task: Task) -> Iterator[str]:
    kind, _, message = (task.error or "").partition(": ")
    if task.state in OPEN_STATES:
        yield f"queued ({task.state})"
    if task.state == POSTPONED:
        yield f"left for the next pass: {task.error}"
    elif task.error:
        yield f"{_KEPT_OUT.get(kind, 'failed')}: {json_text.to_text(message)[1:-1]}"
    elif task.state == REACHED:
        yield "reached by a redirect from another URL"
    elif task.visited_at:
        yield f"visited at {timestamp(task.visited_at)}"
    if task.state == SPARED and task.due_at:
        yield "the latest quick pass had no need to visit it"
    referer = json_text.loads(task.spec).get("referer")
    yield f"linked from {referer}, at hop {task.hop}" if task.hop and referer else "a seed"
    if task.visited_at or task.state == REACHED:
        yield from _products(db, task)


def _products(db: Database, task: Task) -> Iterator[str]:
    rows = db.rows(
        "SELECT DISTINCT products.key, name, price FROM pages JOIN sightings ON sightings.page = request"
        " JOIN products ON products.site = sightings.site AND products.key = sightings.key"
        " WHERE (request = ? OR final_url = ?) AND sightings.state <> 'absent' ORDER BY 1",
        *(task.request, task.url),
    )
    for row in rows[:_PRODUCTS_SHOWN]:
        yield "product: " + ", ".join(json_text.to_text(value) for value in row if value is not None)
    if rows[_PRODUCTS_SHOWN:]:
        yield f"and {len(rows) - _PRODUCTS_SHOWN} more products"
    if not (rows or task.error):
        has_miners = json_text.loads(task.spec).get("miners") != []
        yield "it gave no product; " + ("bee-mine --explain says why" if has_miners else "it has no miners")


def _as_queued(db: Database, rules: Rules, url: str) -> str:
    """The known spelling of a URL that has no task: without what links lose, or with a slash more or less."""
    (known,) = knowledge_of(db, [site_of(url)]).values()
    plain = Market(known).in_market(
        Sessions(known).without_session(normalise(url, None, rules.strip_params) or url)
    )
    spellings = [plain, plain.rstrip("/"), plain + "/"]
    return next((each for each in spellings if db.exists("tasks WHERE url = ?", each)), plain)


def _about_stranger(db: Database, rules: Rules, url: str) -> str:
    site = site_of(url)
    if not (db.exists("hosts WHERE name IN ?", [site, f"www.{site}"]) or rules.scope().lists(url)):
        return f"kept out by scope: {site} is not a site of this crawl; give it as a seed, or add it to hosts"
    if Market(knowledge_of(db, [site])[site]).owns_folder(folder := locale_folder(url)) is False:
        return f"kept out, as {folder}/ is not the market that the seed is in"
    if not rules.name:
        return "never queued; give the rules with -r to see whether one takes it"
    verdicts = [_first_rule(name, seeker.rules, url) for name, seeker in rules.seekers.items()]
    if takers := [name for name, takes in filter(None, verdicts) if takes]:
        return f"{takers[0]} would take it, but no link led there"
    barring = [name for name, _ in filter(None, verdicts)]
    return "no rule takes it" + (f": {barring[0]} keeps it out" if barring else "")


def _first_rule(seeker: str, rules: list[SeekerRule], url: str) -> tuple[str, bool] | None:
    """Its name, and whether it follows the link. A rule that makes its own URLs is passed over."""
    for number, rule in enumerate(rules, 1):
        if not (rule.url or rule.next_page) and rule.admits(url) and (rule.max_hop != 0 or rule.stop):
            where = " where its selector finds it" if rule.source else ""
            return f"seeker.{seeker}[{number}]{where}", rule.max_hop != 0
    return None
