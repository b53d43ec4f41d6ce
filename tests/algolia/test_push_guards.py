"""What a push must not publish, and what it must not take away."""

import pytest

from crawler_factory.algolia.push_checks import check_loss
from crawler_factory.algolia.push_comparing import Work
from crawler_factory.algolia.push_result import IndexChange
from tests.accounts import stand_in_for, writes_to
from tests.shop import shop


@pytest.mark.parametrize(
    ("pages", "removed", "blocks"),
    [(2, 1, False), (20, 15, False), (20, 16, True), (21, 6, False), (21, 7, True)],
)
def test_a_small_index_may_lose_a_greater_share(pages, removed, blocks):
    change = IndexChange(index="legal", category="Legal", removed=removed, unchanged=pages - removed)
    assert [each.kind for each in check_loss([Work(change, pages)])] == ["loss"] * blocks


def test_a_category_that_is_not_ready_blocks_a_push(cli, serve):
    site = serve(shop())
    session = cli.discover(site)["session"]
    (cli.folder / "bare.js").write_text("({ url }) => [{ url: url.href }]")
    cli("review", session, "extractor", "Legal", "--from", "bare.js")
    with stand_in_for(cli, site.origin, keys=2) as algolia:
        assert "Blocker: Legal: Not ready" in cli("push", session, "--yes", exits=1).stderr
        assert writes_to(algolia) == []
