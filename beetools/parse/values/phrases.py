"""How the lists of phrases become patterns."""

from __future__ import annotations

import re

# Scripts without spaces have no word boundaries, so only alphabets guard the edges.
WHOLE_WORDS = "(?<![a-zà-žа-я])(?:{})(?![a-zà-žа-я])"
WORD_STARTS = "(?<![a-zà-žа-я])(?:{})"


def any_of(alternatives: str, template: str = "{}") -> re.Pattern[str]:
    """A line break separates alternatives, as "|" does."""
    lines = (line.strip().strip("|") for line in alternatives.strip().splitlines())
    return re.compile(template.format("|".join(lines)))
