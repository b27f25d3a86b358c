from hypothesis import given
from hypothesis import strategies as st

from beetools.core.fingerprint import Fingerprint
from beetools.frontier.traps.memory import is_near
from tests.seek.seeking import anchors, annotated


def text_of(body):
    return annotated(body + anchors("/"))["fingerprint"]


def words(numbers):
    return " ".join(f"word{n}" for n in numbers)


def test_markup_scripts_and_white_space_do_not_count():
    dressed = "<p class=a>One\n <b>two</b><script>now = 1</script><!-- 2 ms --><style>p{}</style> three"
    assert text_of(dressed) == text_of("<div>One two three</div>") != text_of("<div>One two four</div>")


@given(st.integers(200, 2000), st.integers(0, 199))
def test_a_text_is_near_itself_with_a_word_changed_and_far_from_another(length, at):
    text = Fingerprint.read(text_of(words(range(length))))
    assert is_near(text, text_of(words([*range(at), -1, *range(at + 1, length)])))
    assert not is_near(text, text_of(words(range(100, length + 100))))
