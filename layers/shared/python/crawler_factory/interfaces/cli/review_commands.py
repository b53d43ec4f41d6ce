"""`review SESSION ...`: the commands and their options."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from crawler_factory.interfaces.cli.options import SessionId
lazy from crawler_factory.interfaces.cli.reviewing import Review


class _OptionsAnywhere(TyperGroup):
    """People type `--json` last, but a group only looks for its options before the session."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        own: list[str] = []
        others: list[str] = []
        for before, arg in zip(["", *args], args, strict=False):
            is_own = arg in ("--json", "--on") or arg.startswith("--on=") or before == "--on"
            (own if is_own or (arg == "--help" and len(others) == 1) else others).append(arg)
        return super().parse_args(ctx, own + others)


app = typer.Typer(cls=_OptionsAnywhere, rich_markup_mode=None, pretty_exceptions_enable=False)

Category = Annotated[str, typer.Argument(help="Its name, as the blueprint shows it.")]
CategoryOrAll = Annotated[str, typer.Argument(help="Its name, or `all`.")]
Restore = Annotated[bool, typer.Option("--restore", help="Go back to what was learnt.")]
Names = Annotated[list[str] | None, typer.Argument(help="With none given, all.")]


@app.callback(invoke_without_command=True)
def review(
    context: typer.Context,
    session: SessionId,
    on: Annotated[
        int | None, typer.Option(metavar="VERSION", help="Refuse if the blueprint has moved on.")
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print the blueprint as JSON.")] = False,
) -> None:
    """Show a blueprint and what is ready to build, or change it."""

    context.obj = Review(session, made_on=on, as_json=json)
    if context.invoked_subcommand is None:
        context.obj.show()


@app.command()
def select(context: typer.Context, category: Category) -> None:
    """Give a category a crawler."""
    context.obj.edit("select", category=category, selected=True)


@app.command()
def exclude(context: typer.Context, category: Category) -> None:
    """Give a category no crawler."""
    context.obj.edit("select", category=category, selected=False)


@app.command()
def approve(context: typer.Context, category: Category) -> None:
    """Agree that an amber category has the type shown."""
    context.obj.edit("approve", category=category)


@app.command()
def rename(context: typer.Context, category: Category, name: str) -> None:
    """Rename a category."""
    context.obj.edit("rename", category=category, name=name)


@app.command()
def index(context: typer.Context, category: Category, name: str) -> None:
    """Name a category's index and crawler."""
    context.obj.edit("index", category=category, name=name)


@app.command("type")
def retype(context: typer.Context, category: Category, content_type: str) -> None:
    """Give a category another content type, and learn its extractors anew."""
    context.obj.edit("type", category=category, content_type=content_type)


@app.command()
def merge(context: typer.Context, category: Category, into: Category) -> None:
    """Merge the first category into the second."""
    context.obj.edit("merge", category=category, into=into)


@app.command()
def split(context: typer.Context, category: Category, path: str, name: str) -> None:
    """Make a new category of the pages under a path."""
    context.obj.edit("split", category=category, path=path, name=name)


@app.command()
def languages(
    context: typer.Context,
    names: Names = None,
    index_each: Annotated[
        bool, typer.Option("--index-each", help="An index for each, not one with a facet.")
    ] = False,
) -> None:
    """Choose among the languages in the site's paths. `default` is the one under no prefix."""
    context.obj.edit("choose", languages=names or [], index_per_language=index_each)


@app.command()
def versions(context: typer.Context, names: Names = None) -> None:
    """Choose among the versions in the site's paths."""
    context.obj.edit("choose", versions=names or [])


@app.command()
def field(
    context: typer.Context,
    category: CategoryOrAll,
    name: str,
    off: Annotated[bool, typer.Option("--off", help="Leave the field out.")] = False,
    selector: Annotated[str | None, typer.Option(metavar="CSS", help="Read it from this element.")] = None,
    attribute: Annotated[str | None, typer.Option(metavar="NAME", help="From this attribute of it.")] = None,
    constant: Annotated[str | None, typer.Option(metavar="VALUE", help="Give every record this.")] = None,
    type: Annotated[
        str | None,
        typer.Option("--type", metavar="TYPE", help="text, list, date, price, code, link or table."),
    ] = None,
    restore: Restore = False,
) -> None:
    """Switch a field on or off, give it a type, or add one."""
    context.obj.edit(
        "field",
        category=category,
        name=name,
        on=not off,
        selector=selector,
        attribute=attribute,
        constant=constant,
        type=type,
        restore=restore,
    )


@app.command()
def text(
    context: typer.Context,
    category: CategoryOrAll,
    root: Annotated[str | None, typer.Option(metavar="CSS", help="Take the text from here.")] = None,
    drop: Annotated[
        list[str] | None, typer.Option(metavar="CSS", help="Leave this out. May be repeated.")
    ] = None,
    restore: Restore = False,
) -> None:
    """Say where a page's text is, or what to drop from it."""
    context.obj.edit("text", category=category, root=root, drop=drop or [], restore=restore)


@app.command("leave-out")
def leave_out(
    context: typer.Context,
    path: Annotated[str, typer.Argument(help="Such as /archive, /blog/*/print or /draft-*.")],
    restore: Annotated[bool, typer.Option("--restore", help="Take them in again.")] = False,
) -> None:
    """Keep the pages at or under a path out of every crawler."""
    context.obj.edit("leave-out", path=path, restore=restore)


@app.command()
def settings(
    context: typer.Context,
    category: Category,
    searchable: Annotated[str | None, typer.Option(metavar="A,B", help="The most important first.")] = None,
    facets: Annotated[str | None, typer.Option(metavar="A,B")] = None,
    ranking: Annotated[str | None, typer.Option(metavar="A,B", help="Such as desc(date_timestamp).")] = None,
    restore: Restore = False,
) -> None:
    """Set an index's searchable attributes, facets or ranking."""
    given = {"searchable": searchable, "facets": facets, "ranking": ranking}
    lists = {name: _parted([text]) for name, text in given.items() if text is not None}
    context.obj.edit("settings", category=category, restore=restore, **lists)


@app.command()
def synonyms(
    context: typer.Context,
    category: CategoryOrAll,
    words: Annotated[list[str], typer.Argument(help="Words, or phrases in quotes, that mean the same.")],
    remove: Annotated[bool, typer.Option("--remove", help="Remove the sets that have these.")] = False,
) -> None:
    """Make a search for one word find the others too."""
    context.obj.edit("synonyms", category=category, words=_parted(words), remove=remove)


def _parted(texts: list[str]) -> list[str]:
    return [each.strip() for text in texts for each in text.split(",") if each.strip()]


@app.command()
def extractor(
    context: typer.Context,
    category: Category,
    file: Annotated[Path | None, typer.Option("--from", metavar="FILE", help="Use this JavaScript.")] = None,
    restore: Annotated[bool, typer.Option("--restore", help="Go back to the learnt one.")] = False,
    group: Annotated[str | None, typer.Option(metavar="ID", help="If the category has several.")] = None,
) -> None:
    """Print a category's extractor, or replace it."""
    context.obj.extractor(category, group, file, restore=restore)


@app.command()
def test(
    context: typer.Context,
    category: Category,
    urls: Annotated[list[str] | None, typer.Argument(help="Up to five. By default, its samples.")] = None,
) -> None:
    """Fetch some of a category's pages anew, and run its extractors on them."""
    context.obj.edit("test", category=category, urls=urls or [])


@app.command()
def history(context: typer.Context) -> None:
    """List the blueprint's versions."""
    context.obj.history()


@app.command()
def move(context: typer.Context, category: Category, path: str, into: str) -> None:
    """Give another category the pages at or under a path."""
    context.obj.edit("move", category=category, path=path, into=into)


@app.command()
def diff(
    context: typer.Context,
    version: int,
    since: Annotated[int | None, typer.Option(metavar="VERSION", help="By default, the one before.")] = None,
) -> None:
    """Show what a version changed."""
    context.obj.diff(version, since)


@app.command()
def go_back(context: typer.Context, version: int) -> None:
    """Make a new version that is like an earlier one."""
    context.obj.go_back(version)


@app.command()
def export(context: typer.Context, folder: Path) -> None:
    """Write the blueprint as files that are fit for git."""
    context.obj.export(folder)


@app.command("import")
def import_files(context: typer.Context, folder: Path) -> None:
    """Read such files back, as a new version."""
    context.obj.import_files(folder)
