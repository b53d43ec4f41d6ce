import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler_factory.classify import Reading, judge
from crawler_factory.classify.voting import aggregate
from crawler_factory.core.verdict import Vote


def vote(layer, content_type, confidence):
    return Vote(
        layer=layer, name="test", content_type=content_type, confidence=confidence, because="it says so"
    )


def reading(*votes):
    return Reading(votes=list(votes), scores={})


@pytest.mark.parametrize(
    ("votes", "expected"),
    [
        ([(2, "docs", 0.6)], ("docs", 0.6, "amber")),
        ([(2, "docs", 0.6), (7, "docs", 0.7)], ("docs", 0.75, "yellow")),
        ([(2, "docs", 0.6), (2, "docs", 0.7)], ("docs", 0.7, "yellow")),
        ([(1, "job", 0.8), (2, "docs", 0.75), (3, "docs", 0.1), (8, "docs", 0.1)], ("docs", 0.85, "green")),
        ([(1, "job", 0.93), (2, "job", 0.9)], ("job", 0.95, "green")),
    ],
)
def test_the_surest_vote_is_boosted_by_each_layer_that_agrees(votes, expected):
    verdict = aggregate([vote(*row) for row in votes])
    assert (verdict.content_type, verdict.confidence, verdict.light) == expected


def test_a_layer_votes_with_its_majority_and_dissent_costs_confidence():
    verdict = judge([reading(vote(7, "docs", 0.9))] * 3 + [reading(vote(7, "job", 0.95))] * 2)
    assert (verdict.content_type, verdict.confidence) == ("docs", 0.54)
    assert verdict.votes[0].because == "it says so (3 of 5 pages)"


def test_one_pages_markup_does_not_speak_for_the_sample():
    plain = reading(vote(7, "docs", 0.7))
    assert judge([plain] * 4 + [reading(vote(3, "product", 0.95))]).content_type == "docs"


VOTES = st.builds(vote, st.integers(1, 8), st.sampled_from(["docs", "job", "event"]), st.floats(0, 1))


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(VOTES, min_size=1))
def test_an_agreeing_vote_never_weakens_a_verdict(votes):
    before = aggregate(votes)
    after = aggregate([*votes, vote(8, before.content_type, 0.1)])
    assert after.content_type == before.content_type
    assert before.confidence <= after.confidence <= 0.95
