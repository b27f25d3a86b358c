import pytest

from beetools.shop.urls.pagers import is_paged, listing_of


@pytest.mark.parametrize(
    "place", ["?page=2", "?pagina=2", "?PAGEN_1=2", "?currentPage=2", "?offset=48", "/page/2/", "/seite-2"]
)
def test_the_pages_of_a_listing_share_its_url_however_they_are_spelt(place):
    url = f"https://shop.example/mugs{place}"
    assert is_paged(url) and listing_of(url) == "https://shop.example/mugs"


@pytest.mark.parametrize("rest", ["?per_page=48", "?page_id=7", "/frontpage", "?page=about"])
def test_a_page_s_size_or_name_is_no_place_in_a_listing(rest):
    assert not is_paged(f"https://shop.example/mugs{rest}")
