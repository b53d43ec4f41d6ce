import pytest

from crawler_factory.classify.pages import classify_pages
from crawler_factory.core.errors import UsageError
from tests.classify.sample_pages import BYLINE, CARDS, EN, LABELLED, json_ld, page

PODCAST = """
[podcast.signals]
url_sections = ["episodes"]
schema_types = ["PodcastEpisode"]
selectors = ["audio"]
"""
NOTES = f"{BYLINE}<p>{EN}</p>"


@pytest.fixture
def use_types(tmp_path, monkeypatch):
    def use(toml, encoding="utf-8"):
        (tmp_path / "types.toml").write_text(toml, encoding)
        monkeypatch.setenv("CRAWLER_FACTORY_CONTENT_TYPES", str(tmp_path / "types.toml"))

    return use


@pytest.mark.parametrize(
    "episode",
    [
        page("/episodes/tides", "Tides", NOTES),
        page(
            "/blog/tides",
            "Tides",
            NOTES,
            head=json_ld("BlogPosting", "PodcastEpisode"),
            body_class="single-post",
        ),
    ],
)
def test_a_new_type_wins_on_its_own_signals(use_types, episode):
    assert classify_pages([episode]).content_type == "article"
    use_types(PODCAST)
    assert classify_pages([episode]).content_type == "podcast"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_file_is_read_as_notepad_saves_it(use_types, encoding):
    use_types(PODCAST.replace("\n", "\r\n"), encoding)
    assert classify_pages([page("/episodes/tides", "Tides", NOTES)]).content_type == "podcast"


def test_a_new_type_takes_no_other_pages(use_types):
    use_types(PODCAST)
    others = [
        *LABELLED,
        ("listing", page("/episodes/", "Episodes", CARDS)),
        ("listing", page("/episodes/page/2/", "Episodes", CARDS)),
        ("article", page("/blog/tides", "Tides", NOTES + "<audio></audio>")),
    ]
    assert [classify_pages([sample]).content_type for _, sample in others] == [label for label, _ in others]


@pytest.mark.parametrize("line", ['selectors = ["a[["]', 'url_patterns = ["("]', "url_sections = 3"])
def test_a_bad_signal_is_named(use_types, line):
    use_types(f"[podcast.signals]\n{line}")
    with pytest.raises(UsageError, match=f"podcast.signals.{line.split()[0]}"):
        classify_pages([page("/", "Tern", "")])
