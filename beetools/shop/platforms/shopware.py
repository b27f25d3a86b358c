"""Shopware 5 and 6: a class of the body names the controller that made the page."""

from beetools.shop.platforms.platform import Platform

PLATFORM = Platform("Shopware", other_pages=r" \.is--?ctl-(?:listing|navigation|search|blog|checkout|forms) ")
