"""Which doubtful pages a manual takes in."""

import pytest

from crawler_factory.classify import Reading
from crawler_factory.core.verdict import Layer, Vote
from crawler_factory.discovery.grouping.groups import lean_on_manuals
from crawler_factory.discovery.grouping.samples import Sample
from crawler_factory.discovery.grouping.subclusters import Subcluster


def subcluster(content_type, count, confidence, layer=Layer.STRUCTURE, template="div.manual", **more):
    sample = Sample.model_construct(reading=Reading(votes=[], scores={}), template=frozenset({template}))
    votes = [Vote.of(layer, content_type, confidence, "")]
    return Subcluster(
        tree=0,
        steps=(),
        family="",
        content_type=content_type,
        count=count,
        samples=[sample],
        votes=votes,
        **more,
    )


@pytest.mark.parametrize(
    ("doubtful", "becomes"),
    [
        (subcluster("marketing", 11, 0.45), "docs"),
        (subcluster("article", 1, 0.5), "docs"),
        (subcluster("listing", 8, 0.2), "docs"),
        (subcluster("reference", 11, 0.5, is_single=True), "docs"),
        (subcluster("marketing", 1, 0.85), "marketing"),
        (subcluster("marketing", 11, 0.45, template="div.hero"), "marketing"),
        (subcluster("article", 200, 0.5), "article"),
        (subcluster("listing", 8, 0.3, layer=Layer.URL), "listing"),
    ],
)
def test_a_manual_takes_in_the_lesser_pages_of_its_template_that_nothing_else_claims(doubtful, becomes):
    lean_on_manuals([subcluster("docs", 40, 0.86), doubtful])
    assert doubtful.content_type == becomes
