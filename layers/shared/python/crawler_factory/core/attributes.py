"""How an index's settings name attributes."""

import re


def attribute_in(entry: str) -> str:
    """An entry of a setting names an attribute, perhaps inside a modifier such as desc(...)."""
    return re.sub(r".*\(|\)", "", entry)
