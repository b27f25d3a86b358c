"""Other ways to harvest the demo shop, and what a shop answers when it is in trouble."""

from tests.webserver import Answer, moved

BLOCK_PAGE = Answer("<title>One moment</title><h1>Are you a robot?</h1>")
TROUBLES = {
    "error": Answer(status=500),
    "forbidden": Answer(status=403),
    "block page": BLOCK_PAGE,
    "empty page": Answer(""),
    "captcha": moved("/captcha"),
}


def listing_rules(url):
    return rf"""
        seed = [{{ url = "{url}/list?page=1", seekers = ["pager"], miners = ["row"] }}]
        seeker.pager = [{{ match = 'page=\d+$', seekers = ["pager"], miners = ["row"] }}]
        [miner.row]
        each = "li.product"
        key = "sku"
        fields = {{ sku = ".sku", name = "a", price = {{ css = ".price", type = "price" }} }}
    """


def trouble_at(shop, paths, trouble):
    shop.server.pages = {"/captcha": BLOCK_PAGE} | dict.fromkeys(paths, TROUBLES[trouble])


def product_paths(shop):
    return [f"/p/{number}" for number in shop.items]


AUTO_RULES = """
    seed = [{ seekers = ["all"], miners = ["any"] }]
    seeker.all = [{ match = '/list|/p/', seekers = ["all"], miners = ["any"] }]
    miner.any.auto = true
"""


def in_layout(title, text="Please wait while we check your browser."):
    """A page that has the demo shop's header and menu, and nothing to sell."""
    menu = '<header><a href="/list?page=1">Honeycomb</a> <a href="/cart">Cart</a></header>'
    return f"<!doctype html><title>{title} | Honeycomb</title>{menu}<main><p>{text}</p></main>"


def record_products(sim, products, **page_keys):
    """One pass of pages that a user's script has mined, each with one of the products."""
    sim.time += 86400
    pages = [
        {"url": f"http://shop.example/p/{number}", "products": [{"_key": str(number), **product}]} | page_keys
        for number, product in enumerate(products)
    ]
    sim.record(pages)
    sim.run()
    return [change for change in sim.changes if change["change"] == "changed"]
