URLS = "http://shop.example/1 http://shop.example/2"


def test_tasks_are_leased_listed_released_and_dropped(sh, db_name):
    sh(f'bee-frontier seed "$DB" {URLS} && bee-frontier pending "$DB"')
    assert sh('bee-frontier pop "$DB"').values("url") == URLS.split()
    assert sh('bee-frontier list "$DB" /2').record["state"] == "leased"
    assert "bee-frontier release" in sh('bee-frontier pop "$DB"', status=1).err
    sh('bee-frontier release "$DB" && bee-frontier drop "$DB" /1')
    status = sh('bee-frontier status --json "$DB"').record
    assert [status[key] for key in ("pending", "leased", "done", "failed", "hosts")] == [1, 0, 0, 0, 1]
    sh("""bee-frontier pop "$DB" | jq -c '.skip = true' | bee-frontier push "$DB" """)
    sh('bee-frontier pending "$DB"', status=1)


def test_push_takes_bare_urls_and_names_what_it_cannot_take(sh):
    lines = 'http://shop.example/1#top\n{"url": "ftp://x/"}\n{"url": "http://a/", "_key": "1"}\nhttp://shop.example/1'
    said = sh("bee-frontier push c.db", lines, status=1).err
    assert "line 2: not an http(s) URL" in said and "line 3" in said and "forget -a" in said
    assert sh("bee-frontier list c.db").values("url") == ["http://shop.example/1"]


def test_budgets_leave_the_pass_open(sh):
    sh("bee-frontier push c.db", [{"url": f"http://shop.example/{hop}", "hop": hop} for hop in range(5)])
    assert sh("bee-frontier pop --max-hop 1 c.db").values("hop") == [0, 1]
    assert sh("bee-frontier release c.db; bee-frontier pop --max-pages 3 c.db").values("hop") == [0, 1, 2]
    assert sh("bee-frontier pop --max-time 0 c.db && bee-frontier pending c.db").out == ""


def test_pending_tells_an_error_from_a_finished_pass(sh):
    assert "no such database" in sh("bee-frontier pending typo.db", status=2).err


def test_a_url_argument_takes_the_first_seed_s_keys(sh, shop):
    sh("bee-frontier seed c.db http://a.example/ && bee-frontier seed c.db --miner item http://b.example/")
    jobs = [(task.get("seekers"), task.get("miners") or []) for task in sh("bee-frontier list c.db").records]
    assert jobs == [(["catalog"], []), ([], ["item"])]
    assert '"item"' in sh("bee-frontier seed c.db --miner itme http://b.example/", status=2).err
    assert "https://b.example" in sh("bee-frontier seed c.db b.example", status=2).err


def test_a_bad_row_of_a_list_is_named_and_the_rest_is_seeded(sh):
    sh.write("list.txt", "http://shop.example/1?a=1,2\r\nhtp:/oops\r\n\r\nhttp://shop.example/2")
    assert "list.txt: line 2" in sh("bee-frontier seed --from list.txt c.db", status=1).err
    assert len(sh("bee-frontier list c.db").records) == 2
