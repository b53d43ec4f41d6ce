import pytest

from crawler_factory.core.errors import UsageError
from crawler_factory.search.filters import Filters


def test_spaces_count_only_inside_a_value():
    filters = Filters([" brand : Acme  Tea\n", "\xa0price <= 2.5 "])
    assert (filters.facets, filters.numbers) == ({"brand": ["Acme  Tea"]}, [("price", "<=", 2.5)])


@pytest.mark.parametrize(
    ("typed", "message"), [(["brand:" + " " * 500_000], "not a filter"), (["price<1"] * 1000, "at most 200")]
)
def test_a_filter_that_is_empty_or_one_too_many_is_refused(typed, message):
    with pytest.raises(UsageError, match=message):
        Filters(typed)
