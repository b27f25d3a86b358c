"""Arguments: generated|fields|auto START_URL. What costs Scrapy time and the job does not need is off."""

import sys

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.linkextractors import LinkExtractor

from tests.bench.shop import FIELDS, SAVED_PAGE_FIELDS


class GeneratedShop(Spider):
    name = "generated"

    def parse(self, response):
        yield from response.follow_all(css="a.to-item", callback=self.parse_item)
        yield from response.follow_all(css="a.to-shelf")

    def parse_item(self, response):
        yield {"url": response.url} | {
            name: response.css(f"{css}::text").get() for name, css in FIELDS.items()
        }


class SixSelectors(Spider):
    name = "fields"

    def parse(self, response):
        yield from response.follow_all(css="a", callback=self.parse_item)

    def parse_item(self, response):
        row = {"url": response.url}
        for name, field in SAVED_PAGE_FIELDS.items():
            texts = response.css(field["css"]).xpath("normalize-space()")
            row[name] = texts.getall() if field.get("all") else texts.get()
        yield row


class LinksAndMarkup(SixSelectors):
    """extruct only collects the markup, and chooses no values."""

    name = "auto"
    links = LinkExtractor(allow=r"^http://127\.0\.0\.1:\d+/saved/\d+\.html$")

    def parse_item(self, response):
        import extruct

        yield from response.follow_all(self.links.extract_links(response), callback=self.parse_item)
        found = extruct.extract(
            response.text, syntaxes=["json-ld", "microdata", "opengraph"], errors="ignore"
        )
        yield {"url": response.url, "things": sum(map(len, found.values()))}


def main(job, start_url):
    switched_off = ("LOG", "COOKIES", "RETRY", "HTTPPROXY", "TELNETCONSOLE", "REMOTE_CONTROL", "METAREFRESH")
    process = AsyncCrawlerProcess(
        {f"{name}_ENABLED": False for name in switched_off}
        | dict.fromkeys(("CONCURRENT_REQUESTS", "CONCURRENT_REQUESTS_PER_DOMAIN"), 16)
        | {"LOG_LEVEL": "ERROR", "DOWNLOAD_DELAY": 0, "FEEDS": {"stdout:": {"format": "jsonlines"}}}
    )
    (spider,) = (each for each in (GeneratedShop, SixSelectors, LinksAndMarkup) if each.name == job)
    process.crawl(spider, start_urls=[start_url])
    process.start()


if __name__ == "__main__":
    main(*sys.argv[1:])
