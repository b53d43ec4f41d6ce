"""What a check finds, and the words for it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from crawler_factory.core.model import Model
from crawler_factory.core.wording import counted

EXAMPLES = 3

Kind = Literal[
    "repeated_text",
    "shared_title",
    "missing_text",
    "no_record",
    "empty_field",
    "odd_value",
    "garbled_text",
    "copies",
    "not_content",
    "wrong_category",
    "left_out",
    "over_limits",
]


class _Words(NamedTuple):
    message: str
    fix: str
    command: str | None = None
    """What follows `crawler-factory`."""


_RELEARN = "check SESSION --fix"
_WORDS: dict[Kind, _Words] = {
    "repeated_text": _Words(
        "The same text is in the records of {pages}: {detail}",
        "Learn the extractor again from the crawl, or drop that element from the text.",
        _RELEARN,
    ),
    "shared_title": _Words(
        "One title is on {pages} that differ: {detail}",
        "Learn the extractor again from the crawl, or give the title a selector.",
        _RELEARN,
    ),
    "missing_text": _Words(
        "Most of the page's own text is missing from the records of {pages}, such as: {detail}",
        "Learn the extractor again from the crawl, or set the text's root.",
        _RELEARN,
    ),
    "no_record": _Words(
        "Nothing useful came of {pages}: {detail}",
        "Learn the extractor again from the crawl, or leave those pages out.",
        _RELEARN,
    ),
    "empty_field": _Words(
        "The field {detail} is empty on {pages} of one kind, though most others have it.",
        "Learn the extractor again from the crawl, or give the field a selector.",
        _RELEARN,
    ),
    "odd_value": _Words(
        "A value looks wrong on {pages}: {detail}",
        "Correct it on the site, or give the field a selector.",
        "review SESSION field CATEGORY NAME --selector CSS",
    ),
    "garbled_text": _Words(
        "The text of {pages} has garbled characters, or markup: {detail}",
        "Have the site declare its character set, or mend its template.",
    ),
    "copies": _Words(
        "Another page has the title, and all or nearly all of the text, of {pages}.",
        "Give each copy a canonical link, or leave the copies out.",
        "review SESSION leave-out PATH",
    ),
    "not_content": _Words(
        "A search can find {pages} with nothing but {detail}.",
        "Have the site mark them noindex, or leave them out.",
        "review SESSION leave-out PATH",
    ),
    "wrong_category": _Words(
        "Another content type, {detail}, is declared and shown by {pages}.",
        "Split them off, and set their type.",
        "review SESSION split CATEGORY PATH NAME",
    ),
    "left_out": _Words(
        "No crawler takes {pages} with text that no record has, such as: {detail}",
        "Select their category, or split them off and select that.",
        "review SESSION select CATEGORY",
    ),
    "over_limits": _Words(
        "Algolia would refuse {pages}: {detail}",
        "Restore the learnt extractor, or have yours split long text.",
        "review SESSION extractor CATEGORY --restore",
    ),
}


class CheckFinding(Model):
    kind: Kind
    category: str
    count: int
    """Of pages. Where only a sample is read, there may be more."""
    examples: list[str]
    serious: bool
    message: str
    fix: str
    command: str | None
    detail: str
    groups: list[str]

    @classmethod
    def of(
        cls, kind: Kind, category: str, pages: Sequence[tuple[str, str]], detail: str = "", *, serious: bool
    ) -> CheckFinding:
        """`pages` are each a URL and its group."""
        words, detail = _WORDS[kind], detail[:200]
        return cls(
            kind=kind,
            category=category,
            count=len(pages),
            examples=[url for url, _ in pages[:EXAMPLES]],
            serious=serious,
            message=words.message.format(pages=counted(len(pages), "page"), detail=detail),
            fix=words.fix,
            command=words.command,
            detail=detail,
            groups=sorted({group for _, group in pages}),
        )

    @property
    def may_be_relearnt(self) -> bool:
        return self.command == _RELEARN
