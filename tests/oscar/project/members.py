"""Those who have logged in pay less."""

from oscar.apps.partner.strategy import Default

from tests.oscar.member import DISCOUNT


def discounted(price):
    if price.exists:
        price.excl_tax -= DISCOUNT
    return price


class MembersStrategy(Default):
    def pricing_policy(self, product, stockrecord):
        return discounted(super().pricing_policy(product, stockrecord))

    def parent_pricing_policy(self, product, children_stock):
        return discounted(super().parent_pricing_policy(product, children_stock))


def members_prices(get_response):
    def middleware(request):
        if request.user.is_authenticated:
            request.strategy = MembersStrategy(request)
        return get_response(request)

    return middleware
