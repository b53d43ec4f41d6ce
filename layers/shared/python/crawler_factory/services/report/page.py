"""The manifest as one HTML page that needs nothing else."""

from collections import Counter
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from crawler_factory.services.report.manifest import Manifest

COLOURS = ("#3b5bdb", "#e8890c", "#0c9d79", "#c2459b", "#4dabf7", "#7048e8", "#a9b821", "#c92a2a", "#8d6e4c")
OTHER_COLOUR = "#adb5bd"


def page_of(manifest: Manifest) -> str:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["number"] = "{:,}".format
    totals: Counter[str] = Counter()
    for section in manifest.sections:
        totals.update(section.types)
    template = environment.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))
    return template.render(
        report=manifest,
        colours=dict(zip((name for name, _ in totals.most_common()), COLOURS, strict=False)),
        other_colour=OTHER_COLOUR,
        largest=max([1, *(each.url_count + each.document_count for each in manifest.sections)]),
    )
