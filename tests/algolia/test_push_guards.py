"""What a push must not publish, and what it must not take away."""

import pytest

from crawler_factory.algolia.push_checks import check_loss
from crawler_factory.algolia.push_comparing import Work
from crawler_factory.algolia.push_result import IndexChange


@pytest.mark.parametrize(
    ("pages", "removed", "blocks"),
    [(2, 1, False), (20, 15, False), (20, 16, True), (21, 6, False), (21, 7, True)],
)
def test_a_small_index_may_lose_a_greater_share(pages, removed, blocks):
    change = IndexChange(index="legal", category="Legal", removed=removed, unchanged=pages - removed)
    assert [each.kind for each in check_loss([Work(change, pages)])] == ["loss"] * blocks
