"""Reads a site's listings again at the end of its pass, when a product was on none of them.

A product that moves to an earlier page during the crawl is missed by the first look, and found by this one.
"""

from collections.abc import Iterable

from beetools.core.records import Record, page_url
from beetools.core.urls import host_of, site_of
from beetools.crawl.pages import listings_to_read_again
from beetools.crawl.tasks import DONE, FAILED, PENDING, is_site_open
from beetools.frontier.queue import Queue
from beetools.frontier.specs import site_of_task


def look_again(queue: Queue, pages: Iterable[Record]) -> None:
    """Queues the listings again where these pages have finished a site. The queue must have been saved."""
    sites = {(site_of_task(page), site_of(page_url(page))) for page in pages}
    for seed_site, site in sorted(sites):
        if is_site_open(queue.db, seed_site) or not (urls := listings_to_read_again(queue.db, site)):
            continue
        queue.lock_hosts(map(host_of, urls))
        tasks = [task for task in queue.load("WHERE url IN ?", urls) if task.state in (DONE, FAILED)]
        tasks = [task for task in tasks if task.pass_number >= queue.began(task.site)]
        if all(task.second_look < queue.began(task.site) for task in tasks):
            for task in tasks:
                task.second_look = queue.current_pass.number
                queue.move(task, PENDING)
        queue.save()
