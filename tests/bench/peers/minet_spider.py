"""Arguments: START_URL AT_ONCE. It parses with lxml, which is much quicker than minet's own `soup()`."""

import json
import sys
from urllib.parse import urljoin

from lxml import etree
from lxml.cssselect import CSSSelector
from minet.crawl import Crawler, Spider

from tests.bench.shop import FIELDS

_SELECTORS = {name: CSSSelector(css) for name, css in FIELDS.items()}
_LINKS = CSSSelector("a.to-item, a.to-shelf")


class ShopSpider(Spider):
    def __init__(self, start_url):
        self.START_URL = start_url

    def process(self, job, response):
        root = etree.fromstring(response.body, etree.HTMLParser(encoding="utf-8"))
        if "/shelf/" in job.url:
            return None, [urljoin(job.url, link.get("href")) for link in _LINKS(root)]
        return {"url": job.url} | {name: select(root)[0].text for name, select in _SELECTORS.items()}, None


def main(start_url, at_once):
    pace = {"throttle": 0, "max_workers": int(at_once), "domain_parallelism": int(at_once)}
    with Crawler(ShopSpider(start_url), visit_urls_only_once=True, **pace) as crawler:
        for result in crawler:
            if result.data:
                print(json.dumps(result.data))


if __name__ == "__main__":
    main(*sys.argv[1:])
