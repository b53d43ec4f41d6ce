"""The results, in Markdown."""

from collections.abc import Iterator

from benchmarks.features.bench import Bench, in_seconds

Results = dict[int, dict[str, Bench]]
"""By the number of pages, and then by interface."""


def long_work(results: Results) -> Iterator[str]:
    largest = results[max(results)]
    yield "What reads the whole crawl, in seconds, from one run:\n"
    yield _row("Feature", "Through", *(f"{pages:,}" for pages in results), "Largest process")
    yield "|---|---|" + "--:|" * (len(results) + 1)
    for feature in dict.fromkeys(feature for bench in largest.values() for feature in bench.megabytes):
        for interface, bench in largest.items():
            if feature in bench.megabytes:
                times = (in_seconds(each[interface].seconds[feature]) for each in results.values())
                yield _row(feature, interface, *times, f"{bench.megabytes[feature]:.0f} MB")


def quick_work(results: Results) -> Iterator[str]:
    largest, sizes = results[max(results)], " / ".join(f"{pages:,}" for pages in results)
    yield f"What need not, in milliseconds at {sizes} pages. Each is the median of three:\n"
    yield _row("Feature", *largest)
    yield "|---|" + "--:|" * len(largest)
    quick = (each for bench in largest.values() for each in bench.seconds if each not in bench.megabytes)
    for feature in dict.fromkeys(quick):
        yield _row(feature, *(_milliseconds(results, interface, feature) for interface in largest))


def _milliseconds(results: Results, interface: str, feature: str) -> str:
    times = (each[interface].seconds for each in results.values())
    return " / ".join(f"{1000 * seconds[feature]:.0f}" for seconds in times if feature in seconds)


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"
