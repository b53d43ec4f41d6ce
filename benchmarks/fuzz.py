"""A minute of coverage-guided fuzzing: of the sitemap reader, URL normalising, or one of `fuzz_targets`.

python -m benchmarks.fuzz TARGET [libFuzzer's options]    (needs atheris)
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["crawler_factory"]):
    from benchmarks import fuzz_targets
    from benchmarks.fuzz_targets import Target
    from crawler_factory.core.session import Area
    from crawler_factory.discovery.walk.entry_filter import EntryFilter, Filtered
    from crawler_factory.discovery.walk.sitemap_parser import SitemapReader
    from crawler_factory.fetching.errors import FetchError
    from crawler_factory.fetching.robots import Robots, RobotsFile
    from crawler_factory.urls.scope import Scope
    from crawler_factory.urls.spelling import normalise

ORIGIN = "https://a.example"
ROBOTS = Robots(RobotsFile(url=f"{ORIGIN}/robots.txt", status=200, text="User-agent: *\nDisallow: /*x$"))
SCREEN = EntryFilter(Scope([Area(origin=ORIGIN)]), lambda _: ROBOTS, f"{ORIGIN}/sitemap.xml")
SEEDS = (
    f"<?xml encoding='UTF-8'?><urlset><url><loc>{ORIGIN}/a?b=1&amp;c=%c3%a9</loc></url></urlset>",
    "<s:sitemapindex><!----><s:sitemap><s:loc><![CDATA[/s.xml]]></s:loc></s:sitemap></s:sitemapindex>",
    f"<!DOCTYPE a [<!ENTITY e 'x'>]><URLSET><URL>{ORIGIN}/&e;&#233;</URL><image></image></URLSET>",
    f"<rss><item><link>{ORIGIN}/é</link></item><entry><link rel='alternate' href='/b'/></entry></rss>",
    f"{ORIGIN}/a/../b;jsessionid=1?utm_source=x&y#z\nhttp://user@www.a.example.:80/%7e%zz\\ x\n",
)
WORDS = ("utf-16", "utf-7", "shift_jis", "idna", "&#x", "&amp;", "%2e", "%2F", "xn--", "[::1]", "]]>", "-->")


def must_be_normal(url: str) -> None:
    assert url.isascii() and url.isprintable() and not {*url} & {*' "\\#'}, url
    assert normalise(url) == url, url


def fuzz_url(data: bytes) -> None:
    text = data.decode(errors="surrogateescape")
    for url in filter(None, (normalise(text), normalise(text, f"{ORIGIN}/a/b?c"))):
        must_be_normal(url)


def fuzz_sitemap(data: bytes) -> None:
    """Only a FetchError may come of a bad file, and whatever is kept is a normalised URL in scope."""
    entries: list[str] = []
    with suppress(FetchError):
        for batch in SitemapReader(iter([data[:40], data[40:]]), batch_characters=16):
            entries += batch.pages
    if entries:
        text = "\n".join(entry.strip().replace("\n", "") for entry in entries)
        for url in SCREEN.batch(text, Filtered()).urls:
            assert url.startswith(f"{ORIGIN}/") and ROBOTS.allows(url), url
            must_be_normal(url)


TARGETS = {
    "sitemap": Target(fuzz_sitemap, [seed.encode() for seed in SEEDS]),
    "url": Target(fuzz_url, [seed.encode() for seed in SEEDS]),
    **fuzz_targets.TARGETS,
}


def main() -> None:
    if not (target := TARGETS.get("".join(sys.argv[1:2]))):
        sys.exit(f"Name one of: {', '.join(TARGETS)}.")
    with tempfile.TemporaryDirectory() as folder:
        corpus, words = Path(folder, "corpus"), Path(folder, "words")
        corpus.mkdir()
        for number, seed in enumerate(target.seeds):
            (corpus / str(number)).write_bytes(seed)
        words.write_text("".join(f'"{word}"\n' for word in (*WORDS, *fuzz_targets.WORDS)))
        limits = [
            "-max_total_time=60",
            "-timeout=5",
            "-max_len=2000",
            "-seed=1",
            f"-artifact_prefix={folder}/",
        ]
        arguments = [sys.argv[0], *limits, f"-dict={words}", *sys.argv[2:], str(corpus)]
        atheris.Setup(arguments, target.check)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
