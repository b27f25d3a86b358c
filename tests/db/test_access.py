"""Databases that may only be read, or that cannot hold a crawl."""

import os

import pytest

# root may write anywhere, unless it gives that up. PYTHON has the shell start the commands anew.
AS_A_USER = "PYTHONUTF8=1 " + "setpriv --bounding-set=-dac_override,-dac_read_search " * (os.geteuid() == 0)
PAGE = {"url": "http://shop.example/p/1", "body": "", "products": [{"name": "Tin mug", "price": 5}]}


@pytest.mark.parametrize("locked", ["kept", "kept/c.db"])
def test_a_file_that_cannot_be_written_is_read_and_nothing_is_left_beside_it(sh, locked):
    sh(f"mkdir kept; bee-linkdb record kept/c.db; chmod a-w {locked}", [PAGE])
    assert sh(f"{AS_A_USER}bee-linkdb products kept/c.db").record["price"] == 5
    sh(f"{AS_A_USER}bee-alert kept/c.db; {AS_A_USER}bee-frontier status kept/c.db")
    assert "permissions" in sh(f"{AS_A_USER}bee-frontier seed kept/c.db {PAGE['url']}", status=1).err
    assert sh(f"chmod u+w {locked}; ls kept").out == "c.db\n"


def run_sql(url, *statements):
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        for statement in statements:
            connection.execute(statement)


def test_a_role_with_only_the_views_can_alert_and_match(sh, postgres):
    url = postgres.new_database()
    sh(f"bee-linkdb record '{url}'", [PAGE])
    run_sql(
        url,
        "CREATE ROLE reader LOGIN PASSWORD 'only'",
        f"GRANT USAGE ON SCHEMA {url.rpartition('%3D')[2]} TO reader",
        "GRANT SELECT ON products, changes, versions, site_passes, site_status, links TO reader",
    )
    as_reader = f"postgresql://reader:only@{url.partition('@')[2]}"
    sh.write("mine.csv", "name\nTin mug\n")
    assert len(sh(f"bee-alert '{as_reader}' && bee-match mine.csv '{as_reader}'").records) == 1


def test_a_database_in_a_narrow_encoding_is_refused_before_the_crawl(sh, postgres):
    run_sql(f"{postgres.url}/postgres", "CREATE DATABASE narrow ENCODING 'LATIN1' TEMPLATE template0")
    assert "UTF8" in sh(f"bee-frontier seed {postgres.url}/narrow {PAGE['url']}", status=2).err
