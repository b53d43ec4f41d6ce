"""The manual's examples are run, and its links followed."""

import os
import pty
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import crawler_factory as cf
from crawler_factory.algolia.account import VARIABLES
from crawler_factory.core.settings import PREFIX, Settings
from crawler_factory.interfaces.cli.commands import app
from crawler_factory.services.report.checklists import Checklists
from crawler_factory.testing.stand_in.server import StandIn
from tests.shop import shop

ROOT = Path(__file__).parent.parent
PAGES = {
    str(path.relative_to(ROOT)): path.read_text("utf-8")
    for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page], re.DOTALL | re.MULTILINE)


def commands(page):
    """Not those that install, deploy or never end."""
    lines = "".join(blocks(page, "sh")).splitlines()
    return [
        line for line in lines if line.startswith(("crawler-factory", "curl localhost")) and "&" not in line
    ]


def having(find):
    return pytest.mark.parametrize("page", sorted(filter(find, PAGES)))


@having(commands)
def test_commands_run_at_a_terminal_that_answers_yes(page, cli, serve):
    files = shop()
    site = serve(files)
    session = cli.discover(site)["session"]
    files["/robots.txt"] += "Disallow: /private\n"  # Something to re-discover.
    with StandIn([site.origin]) as algolia, cli.serving() as start:
        cli.env |= dict(
            zip(VARIABLES, [algolia.account.app_id, *algolia.account.revealed_keys()], strict=True)
        )
        cli.env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{cli.env['PATH']}"
        server = start(ALGOLIA_URL=algolia.url)
        for line in commands(page):
            line = line.replace("SESSION", session).replace("example.com", site.origin)
            line = line.replace("curl localhost:8480", f"curl --fail --noproxy {shlex.quote('*')} {server}")
            keyboard, terminal = pty.openpty()
            with os.fdopen(keyboard, "wb", buffering=0) as keys, os.fdopen(terminal) as typed:
                keys.write(b"y\n")
                done = subprocess.run(
                    line,
                    shell=True,
                    stdin=typed,
                    capture_output=True,
                    env=cli.env,
                    cwd=cli.folder,
                    timeout=150,
                )
            assert done.returncode == 0, (line, done.stderr)
        was_built = any(line.startswith("crawler-factory build SESSION  ") for line in commands(page))
        assert bool(algolia.crawlers.by_id) == was_built


@having(lambda page: blocks(page, "python"))
def test_python_gives_records(page):
    posts = [
        cf.Page(f"https://shop.example{path}", html) for path, html in shop().items() if "/blog/2" in path
    ]
    names = {
        "html": shop()["/shop/honeybush"],
        "page": posts[0],
        "samples": posts[:3],
        "other_pages": posts[3:],
    }
    exec("".join(blocks(page, "python")), names)
    assert names["records"][0]["title"]


@having(lambda page: blocks(page, "toml"))
def test_toml_is_accepted(page, tmp_path, monkeypatch):
    for number, text in enumerate(blocks(page, "toml")):
        (file := tmp_path / f"{number}.toml").write_text(text)
        if text.startswith("[["):
            assert Checklists.read(file).concepts
        else:
            monkeypatch.setenv(f"{PREFIX}CONTENT_TYPES", str(file))
            kind = re.match(r"\[(\w+)", text)[1]
            assert cf.learn_extractor([], kind).content_type == kind


def test_links_lead_to_files_and_headings():
    for page, text in PAGES.items():
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            target = ((ROOT / page).parent / file if file else ROOT / page).resolve()
            assert target.exists(), (page, file)
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], (
                page,
                anchor,
            )


def test_every_command_and_setting_is_in_the_manual():
    listed = set(re.findall(r"`([\w-]+)", PAGES["docs/commands.md"]))
    assert set(typer.main.get_command(app).commands) <= listed
    manual = "".join(PAGES.values())
    assert [name for name in Settings.model_fields if f"`{PREFIX}{name.upper()}`" not in manual] == []
