"""The blueprint on a terminal."""

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from crawler_factory.blueprint import short_glob
from crawler_factory.core.wording import counted
from crawler_factory.interfaces.cli.text import gap_lines, printable
from crawler_factory.services import CategorySummary, Summary
from crawler_factory.urls import origin_of

COLOURS = {"green": "green", "yellow": "yellow", "amber": "dark_orange"}
SHOWN_PATTERNS = 4
NEGLIGIBLE = 0.05
WIDTH_IN_A_FILE = 110
BOOKKEEPING = {"url_without_anchor", "anchor", "weight", "type", "part", "language"}


def show_blueprint(summary: Summary, next_steps: dict[str, str]) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = WIDTH_IN_A_FILE
    with console.capture() as drawn:
        _draw(console, summary, next_steps)
    print("\n".join(line.rstrip() for line in drawn.get().splitlines()))


def _draw(console: Console, summary: Summary, next_steps: dict[str, str]) -> None:
    size = ("at least " if summary.paused else "") + counted(summary.url_count, "URL")
    documents = (
        f", {counted(summary.document_count, 'document')} among them" if summary.document_count else ""
    )
    console.print(
        Text.assemble(
            (summary.site, "bold"), f": {summary.site_type}, {size}{documents} (version {summary.version})"
        )
    )
    console.print(summary.coverage.in_words())
    if summary.reservations:
        console.print(f"The site reserves its text from AI use: {', '.join(summary.reservations)}.")
    console.print()
    console.print(_table(summary))
    for category in summary.categories:
        if category.selected:
            console.print(
                Text.assemble("\n", (printable(category.name), "bold"), f" -> index {category.index_name}")
            )
            console.print(Padding(_evidence(category), (0, 0, 0, 2), expand=False))
    if summary.gaps:
        console.print(Text("\nGaps", "bold"))
        console.print("\n".join(map(printable, gap_lines(summary.gaps))), soft_wrap=True)
    console.print(Text("\nNext", "bold"))
    for command, what in next_steps.items():
        console.print(f"  crawler-factory {command:<28}# {what}", soft_wrap=True)


def _table(summary: Summary) -> Table:
    table = Table(box=None, pad_edge=False)
    for heading in ("Category", "URLs", "Confidence", "Crawler"):
        table.add_column(heading, justify="right" if heading == "URLs" else "left", no_wrap=True)
    table.add_column("Patterns", overflow="fold")
    origin = origin_of(summary.site)
    for category in summary.categories:
        patterns = [short_glob(glob, origin) for glob in category.patterns[:SHOWN_PATTERNS]]
        if more := len(category.patterns) - len(patterns):
            patterns.append(f"and {more} more")
        if category.excluded:
            patterns[-1] += ", less other categories' pages"
        table.add_row(
            Text(printable(category.name)),
            f"{category.url_count:,}",
            Text(f"{category.confidence:.2f} {category.light}", COLOURS[category.light]),
            "yes" if category.selected else "no",
            Text("\n".join(patterns)),
            style=None if category.selected else "dim",
        )
    return table


def _evidence(category: CategorySummary) -> Table:
    rows = [
        (vote.name, f"{vote.confidence:.2f}", vote.because)
        if vote.content_type == category.content_type
        else (vote.name, f"{vote.confidence:.2f}", f"says {vote.content_type}: {vote.because}")
        for vote in category.votes
        if vote.confidence >= NEGLIGIBLE
    ]
    tests = [(page, group.held_out) for group in category.groups for page in group.tests]
    passed = sum(not page.problem for page, _ in tests)
    unseen = (
        "that it was not learnt from"
        if all(held_out for _, held_out in tests)
        else "(too few to hold any back)"
    )
    result = (
        f"passed on {passed} of {counted(len(tests), 'page')} {unseen}"
        if tests
        else "not tested: no page could be read"
    )
    rows.append(("Extractor", "", result + "; its pages need a browser" * category.client_rendered))
    rows += [("Not ready", "", lack) for lack in category.lacks]
    for name, value in (category.sample_record or {}).items():
        shown = " > ".join(filter(None, value.values())) if name == "hierarchy" else value
        if isinstance(shown, dict):
            pairs = [f"{label}: {each}" for label, each in shown.items()]
            shown = list(shown.values())[-1:] if name == "hierarchicalCategories" else pairs
        if name not in BOOKKEEPING and not name.endswith("_timestamp") and shown not in (None, ""):
            rows.append(
                (f"  {name}", "", ", ".join(map(str, shown)) if isinstance(shown, list) else str(shown))
            )
    grid = Table.grid(padding=(0, 1))
    grid.add_column(style="dim", no_wrap=True, min_width=18)
    grid.add_column(no_wrap=True, min_width=4)
    grid.add_column()
    for label, confidence, text in rows:
        words = printable(text)
        grid.add_row(
            Text(printable(label)),
            confidence,
            Text(words[:79] + "…" if label[0] == " " and len(words) > 80 else words),
        )
    return grid
