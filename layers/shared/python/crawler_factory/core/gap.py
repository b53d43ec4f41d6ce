"""Something that could not be seen. Steps give its kind and its facts, and `gap_wording` has the words."""

import re
from collections.abc import Iterable
from typing import Any, Self

from pydantic import model_validator

from crawler_factory.core.gap_wording import WORDING, GapKind
from crawler_factory.core.model import Model

GONE = (404, 410)
_STATUS_IN_WORDS = re.compile(r"\b[45]\d\d\b")


class Gap(Model):
    kind: GapKind
    case: str = ""
    """Which of the kind's cases it is, if it has several."""
    about: str = ""
    """What it concerns, such as a category or another origin."""
    detail: str = ""
    """What the site, the sandbox or Algolia said."""
    status: int | None = None
    """The HTTP status, if there was one."""
    url: str | None = None
    """Where it happened; one example when `count` is more than one."""
    count: int = 1
    pattern: str | None = None
    """What crawlers must keep out of too: an `endless` URL shape, a `view`'s parameter or a `tool`'s glob."""
    incomplete: bool = False
    """Whether pages that the site has were missed or not seen as they are. This is exit code 3."""
    reason: str = ""
    """All of that in a sentence, for people. No code reads it."""

    @model_validator(mode="before")
    @classmethod
    def _read_format_1(cls, stored: Any) -> Any:
        """Format 1 had a dead page's status only in its reason."""
        is_format_1 = isinstance(stored, dict) and "reason" in stored and "status" not in stored
        if is_format_1 and stored.get("kind") == "dead_page":
            status = _STATUS_IN_WORDS.search(str(stored["reason"]))
            return stored | {"status": int(status[0]) if status else None}
        return stored

    @model_validator(mode="after")
    def _put_in_words(self) -> Self:
        if not self.reason:
            wording = WORDING[self.kind].get(self.case)
            if wording is None:
                raise ValueError(f"a gap of kind {self.kind} has no case {self.case!r}")
            self.reason = wording.format(about=self.about, detail=self.detail)
        return self

    @property
    def may_hide_pages(self) -> bool:
        """A page that is known to be gone hides nothing. One that failed may have led to others."""
        return self.incomplete or (self.kind == "dead_page" and self.status not in GONE)


def fold_gaps(gaps: Iterable[Gap]) -> list[Gap]:
    """One gap for each cause, the gravest first."""
    folded: dict[tuple[str, str, bool], Gap] = {}
    for gap in gaps:
        cause = (gap.kind, gap.reason, gap.incomplete)
        if cause in folded:
            folded[cause].count += gap.count
        else:
            folded[cause] = gap.model_copy()
    return sorted(folded.values(), key=lambda gap: (not gap.incomplete, gap.kind, -gap.count))
