"""The fuzzer's targets, on seeded changes to their own first inputs."""

import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.fuzz_targets import CRAWLER, DOCSEARCH, TARGETS, WORDS, crawler

SPLICES = st.lists(
    st.tuples(st.integers(0, 999), st.integers(0, 12), st.sampled_from(WORDS) | st.text(max_size=3)),
    max_size=3,
)
VALUES = (
    None,
    True,
    1,
    1e308,
    float("nan"),
    "",
    "x",
    "\ud800\n",
    [],
    [1],
    {},
    {"x": 1},
    {"__type": "function"},
)


@pytest.mark.parametrize("name", TARGETS)
@settings(max_examples=60)
@given(draws=st.data(), splices=SPLICES)
def test_a_changed_input_is_read_rightly_or_refused(name, draws, splices):
    data = draws.draw(st.sampled_from(TARGETS[name].seeds))
    for thousandths, size, text in splices:
        at = len(data) * thousandths // 1000
        data = data[:at] + text.encode() + data[at + size :]
    TARGETS[name].check(data)


def places_in(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places_in(value[key])


@pytest.mark.parametrize("config", [CRAWLER, DOCSEARCH])
def test_any_value_anywhere_in_a_config_is_imported_or_refused(config):
    for parent, key in list(places_in(config := copy.deepcopy(config))):
        own = parent[key]
        for parent[key] in VALUES:
            crawler(json.dumps(config).encode())
        parent[key] = own
