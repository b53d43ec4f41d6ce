"""Recognises links to a site's own tools. A wiki has several for each page, and none leads to content."""

import re
from urllib.parse import quote

from crawler_factory.core.gap import Gap

# By value, since ?action=view&id=7 is how some sites address their pages.
_ACTIONS = (
    *("edit", "formedit", "history", "info", "raw", "purge", "watch", "delete", "credits", "diff"),
    *("revisions", "backlink", "login", "logout", "register", "lostpassword", "admin"),
)
_ACTION_KEYS = ("action", "veaction", "do")
_SPECIAL_NAMES = "Special Spezial Spécial Especial Speciale Speciaal Specjalna Служебная 特別 特殊"
_SPECIAL_NAMESPACES = [quote(name) for name in _SPECIAL_NAMES.split()]


def _regex(*names: str) -> str:
    return f"(?:{'|'.join(names)})"


def _glob(*names: str) -> str:
    return "{" + ",".join(names) + "}"


_MORE_PARAMETERS = "{,&*,&*/**}"
# What the links do, how we know one, and the glob by which Algolia's crawler does.
_TOOLS = (
    (
        "edit a page, show its history or sign in",
        re.compile(rf"[?&]{_regex(*_ACTION_KEYS)}={_regex(*_ACTIONS)}(?:&|$)"),
        f"**/*[?&]{_glob(*_ACTION_KEYS)}={_glob(*_ACTIONS)}{_MORE_PARAMETERS}",
    ),
    (
        "show an old revision or a redirect",
        re.compile(r"[?&](?:oldid=|redirect=no)"),
        "**/*[?&]{oldid=,redirect=no}*{,/**}",
    ),
    (
        "show a wiki's uploaded files",
        re.compile(r"/lib/exe/(?:fetch|detail)\.php\?"),
        r"**/lib/exe/{fetch,detail}.php\?*{,/**}",
    ),
    (
        "lead to a wiki's special pages",
        # Special:MyLanguage is how a translated wiki links to its articles.
        re.compile(rf"(?:/|\?title=){_regex(*_SPECIAL_NAMESPACES)}:(?!MyLanguage)"),
        rf"**/{{,*\?title=}}{_glob(*_SPECIAL_NAMESPACES)}:!(MyLanguage*){{,/**}}",
    ),
)


def tool_behind(link: str) -> Gap | None:
    for purpose, regex, glob in _TOOLS:
        if regex.search(link):
            return Gap(kind="tool", about=purpose, url=link, pattern=glob)
    return None
