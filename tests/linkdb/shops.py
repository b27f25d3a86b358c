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
