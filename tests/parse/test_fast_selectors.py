"""Each quick way to select gives what the plain way does."""

from cssselect import HTMLTranslator
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from beetools.parse.html.tree import parse_html
from beetools.parse.select.json_path import compile_path
from beetools.parse.select.selectors import compiled_css

TAGS = [
    "div",
    "p",
    "span",
    "b",
    "a",
    "h2",
    "ul",
    "li",
    "table",
    "tr",
    "td",
    "form",
    "source",
    "wbr",
    "img",
    "br",
    "main",
    "body",
    "html",
    "head",
    "template",
    "script",
]
ATTRIBUTES = ["", "", ' class="x"', ' class="xy y"', " class='y\tx'", " id=x", ' title="x <p>"', "/"]
PIECES = st.one_of(
    st.builds("<{}{}>".format, st.sampled_from(TAGS), st.sampled_from(ATTRIBUTES)),
    st.builds("</{}>".format, st.sampled_from(TAGS)),
    st.sampled_from(["1", " ", "é\n", '\\"', "&amp;", "<", "<!--", "-->", "<!--c-->", "\0"]),
)
SOUP = st.builds(
    lambda start, pieces: start + "".join(pieces),
    st.sampled_from(["<body>", "<!doctype html><title>t</title><body class=x>", "<head>", ""]),
    st.lists(PIECES, min_size=5, max_size=40),
)
BACKWARD = [
    ".x",
    ".y",
    "#x",
    "[title]",
    "[title^=x]",
    "[class~=y]",
    ":not(.x)",
    ":first-child",
    ":nth-child(2)",
    ":nth-child(odd)",
    ":nth-child(n+2)",
    ":not(:nth-child(-n+2))",
]
FORWARD = [
    ":last-child",
    ":empty",
    ":only-child",
    ":contains('1')",
    ":nth-last-child(2)",
    ":has(b)",
    ":nth-last-child(2n)",
]


def selectors(tags):
    compound = st.builds(
        str.__add__, st.sampled_from(["*", "*", *tags]), st.sampled_from(["", "", *BACKWARD, *FORWARD])
    )
    steps = st.lists(
        st.builds(str.__add__, compound, st.sampled_from([" ", " > ", " + ", " ~ ", ", "])), max_size=2
    )
    return st.builds(lambda before, last: "".join(before) + last, steps, compound)


def markup(element):
    return etree.tostring(element, with_tail=False, method="html")


@settings(max_examples=600)
@given(SOUP, selectors(["div", "p", "b", "li", "td"]))
def test_a_selector_finds_what_cssselect_s_own_xpath_does(html, selector):
    root, _ = parse_html(html.replace("template", "div").replace("tr", "td").replace("table", "ul").encode())
    assert compiled_css(selector)(root) == root.xpath(HTMLTranslator().css_to_xpath(selector))


ROWS = st.lists(
    st.sampled_from(
        ["<div>", "<div class=x>", "</div>", "<p>1</p>", "<p class=x></p>", "<b></b>", "<!--c-->"]
    ),
    min_size=10,
    max_size=40,
)
RELATED = st.sampled_from(
    [
        "*",
        "p",
        ".x",
        "div:has(b)",
        ":contains('1')",
        "p:nth-of-type(even)",
        "p:nth-last-of-type(n+2)",
        ":nth-child(3n+1)",
    ]
)


@settings(max_examples=400)
@given(ROWS, st.lists(st.tuples(RELATED, st.sampled_from(" >~+")), max_size=3), RELATED)
def test_what_is_worked_out_once_for_many_elements_holds_for_each(pieces, steps, last):
    selector = "".join(f"{compound} {combinator} " for compound, combinator in steps) + last
    root, _ = parse_html(f"<body>{''.join(pieces)}".encode())
    assert compiled_css(selector)(root) == root.xpath(HTMLTranslator().css_to_xpath(selector))


KEYS = st.sampled_from(["a", "b"])
DATA = st.recursive(
    st.none() | st.integers() | KEYS, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner)
)


@given(DATA, st.lists(KEYS, min_size=1, max_size=3))
def test_a_plain_json_path_means_what_it_does_in_jmespath(data, keys):
    import jmespath

    assert compile_path(".".join(keys))(data) == jmespath.search(".".join(keys), data)
