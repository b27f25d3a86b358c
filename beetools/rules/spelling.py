"""What to tell someone who wrote a name that is not known."""

from collections.abc import Iterable

_MOST_LISTED = 24


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """As in: unknown key "tpye"; did you mean "type"?"""
    import difflib

    by_lower_case = {each.lower(): each for each in known}
    if nearest := difflib.get_close_matches(name.lower(), by_lower_case, n=1):
        return f'unknown {kind} "{name}"; did you mean "{by_lower_case[nearest[0]]}"?'
    if not by_lower_case:
        return f'unknown {kind} "{name}"; none is defined'
    return f'unknown {kind} "{name}"; choose from {", ".join(sorted(by_lower_case.values())[:_MOST_LISTED])}'
