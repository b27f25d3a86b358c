"""Histories made of hand-made pages, on a clock that the test moves."""

from beetools.core.durations import read_timestamp, timestamp
from beetools.db.opening import open_database
from beetools.linkdb import closing
from beetools.linkdb.record.recording import record

HOUR, DAY = 3600, 86400


def page(key, site="shop.example", **fields):
    url = f"https://{site}/p/{key}"
    product = {"url": url, "name": f"Mug {key}", **fields, "_site": site, "_key": str(key), "_miner": "item"}
    return {"url": url, "status": 200, "bytes": 1000, "products": [product]}


def failure(key, status=None, kind="http", message="failed", site="shop.example"):
    return {"url": f"https://{site}/p/{key}", "status": status, "error": {"kind": kind, "message": message}}


def priced(*prices, site="shop.example"):
    return [page(key, site, price=price, currency="EUR") for key, price in enumerate(prices)]


def outage(count, site="shop.example"):
    return [failure(key, 503, message="503 Service Unavailable", site=site) for key in range(count)]


class Clock:
    def __init__(self, start="2026-03-01T03:00:00Z"):
        self.now = read_timestamp(start)

    def time(self):
        return self.now

    def crawl(self, db_name, *passes, every=DAY):
        with open_database(str(db_name), may_create=True) as db:
            db.now = self.time
            for pages in passes:
                self.now += every
                record(db, [{"fetched_at": timestamp(self.now)} | one for one in pages])
                closing.catch_up(db)
