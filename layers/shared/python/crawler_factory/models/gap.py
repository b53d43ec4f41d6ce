"""Something that could not be seen, with the reason."""

from collections.abc import Iterable

from crawler_factory.models.base import Model


class Gap(Model):
    kind: str
    reason: str
    url: str | None = None
    """Where it happened; one example when `count` is more than one."""
    count: int = 1
    pattern: str | None = None
    """What crawlers must keep out of too: an `endless` outline, a `view`'s parameter or a `tool`'s glob."""
    incomplete: bool = False
    """Whether pages that the site has were missed or not seen as they are. This is exit code 3."""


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
