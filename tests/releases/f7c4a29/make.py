"""Makes home.tar.xz. Run it with the Python that has the release installed: see README.md."""

import json
import os
import re
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import asdict
from pathlib import Path

from crawler_factory.algolia.faults import wait_until
from crawler_factory.demo.site import files_of
from tests.releases.pinned import ORIGIN, environment, shop_at_origin, stand_in

RATE = ("--rate", "1000")
HAND_EDIT = "// Edited by hand: keep this line.\n"


def add_pages(files, family, pages):
    """Adds them to the site, under a sitemap of their own."""
    entries = "".join(f"<url><loc>{ORIGIN}{path}</loc></url>\n" for path in pages)
    sitemap = f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{entries}</urlset>\n'
    listed = f"<sitemap><loc>{ORIGIN}/{family}-sitemap.xml</loc></sitemap>\n</sitemapindex>"
    index = files["/sitemap.xml"].replace("</sitemapindex>", listed)
    return files | pages | {f"/{family}-sitemap.xml": sitemap, "/sitemap.xml": index}


def retitled(html, word):
    return html.replace("<h1>", f"<h1>{word}: ").replace("<title>", f"<title>{word}: ")


def shop_stages():
    first = files_of(ORIGIN) | {"/hook": "Thanks"}
    teas = {path: html for path, html in first.items() if path.startswith("/shop/")}
    posts = {path: html for path, html in first.items() if path.startswith("/blog/")}
    for language, word in {"fr": "Thé", "de": "Tee"}.items():
        pages = {
            f"/{language}{path}": retitled(html, word).replace('lang="en"', f'lang="{language}"')
            for path, html in teas.items()
        }
        first = add_pages(first, language, pages)

    redesigned = dict(first)
    for path, html in first.items():
        if "/shop/" in path:
            bare = re.sub(r"<script.*?</script>", "", html)
            redesigned[path] = bare.replace('<p class="price">', '<p class="price" itemprop="price">')
    news = {f"/news/{Path(path).name}": retitled(html, "News") for path, html in posts.items()}
    stories = {f"/stories/{Path(path).name}": retitled(html, "Story") for path, html in posts.items()}
    redesigned = add_pages(redesigned, "news", news)
    grown = add_pages(redesigned, "story", stories)
    return {
        "first": first,
        "sitemap_failing": first | {"/post-sitemap.xml": 400},
        "redesigned": redesigned,
        "grown": grown,
    }


class Release:
    def __init__(self, folder, algolia):
        self.folder = folder
        self.env = {"PATH": os.environ["PATH"], "LOGNAME": "reviewer"} | environment(folder, algolia)

    def __call__(self, *args, exits=0):
        print(*args, flush=True)
        command = [sys.executable, "-m", "crawler_factory", *args]
        run = subprocess.run(
            command, env=self.env, cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        if run.returncode != exits:
            raise SystemExit(run.stderr)
        return run.stdout

    def json(self, *args, exits=0):
        return json.loads(self(*args, "--json", exits=exits))

    def lines(self, *args):
        return [json.loads(line) for line in self(*args, "--json").splitlines()]


def edit(run, session):
    def review(*args):
        return run("review", session, *args)

    review("select", "Listings")
    review("exclude", "Listings")
    review("rename", "Products", "Teas")
    review("index", "Teas", "teas")
    review("languages", "default", "fr")
    review("versions")
    review("field", "Teas", "brand", "--off")
    review("field", "Teas", "button", "--selector", "form button")
    review("test", "Teas")
    review("split", "Blog", "/blog/2025", "Archive")
    review("type", "Legal", "marketing")
    review("merge", "Legal", "Pages")
    review("approve", "Pages")
    source = run.folder / "edited.js"
    source.write_text(HAND_EDIT + review("extractor", "Archive"))
    review("extractor", "Archive", "--from", source.name)
    review("export", "imported")
    exported = run.folder / "imported" / "blueprint.json"
    exported.write_text(exported.read_text().replace('"name": "Blog"', '"name": "Journal"'))
    review("import", "imported")


def shown(run, session):
    return {
        "review": run.json("review", session),
        "urls": run.lines("urls", session),
        "dry_run": run.json("build", session, "--dry-run"),
        "history": run("review", session, "history"),
    }


def use(run, shop, stages, algolia):
    """Returns the sessions' ids, and what the release printed."""
    run("webhook", "set", f"{ORIGIN}/hook")
    shop.files = stages["sitemap_failing"]
    resumable = run.json("discover", ORIGIN, *RATE, exits=3)["session"]
    run("review", resumable, "rename", "Products", "Leaves")
    run("review", resumable, "index", "Leaves", "leaves")
    run("review", resumable, "field", "Leaves", "sku", "--off")
    run("review", resumable, "exclude", "Legal")
    printed = {"resumable": shown(run, resumable)}

    shop.files = stages["first"]
    main = run.json("discover", ORIGIN, *RATE)["session"]
    edit(run, main)
    records = run.lines("crawl", main, *RATE)
    built = run.json("build", main, "--yes", "--schedule", "daily")
    run("crawlers", "crawl", *(crawler["name"] for crawler in built["crawlers"]))
    crawlers = algolia.crawlers.by_id.values()
    wait_until(lambda: not any(crawler.state["reindexing"] for crawler in crawlers), "crawling")
    printed["before_repair"] = shown(run, main)

    shop.files = stages["redesigned"]
    approved = run.json("rediscover", main, *RATE)
    run("rediscover", main, "--approve", *RATE)
    shop.files = stages["grown"]
    proposed = run.json("rediscover", main, *RATE)
    run("review", main, "export", "export")

    printed["main"] = shown(run, main) | {"crawl": records, "search": run.json("search", main, "campfire")}
    printed |= {
        "approved": approved,
        "proposed": proposed,
        "sessions": run.json("sessions"),
        "crawlers": run.json("crawlers", "list"),
        "audit": run.lines("audit"),
        "webhook_log": run.lines("webhook", "log"),
    }
    sessions = {
        "main": main,
        "resumable": resumable,
        "approved": approved["fresh_session"],
        "proposed": proposed["fresh_session"],
    }
    return sessions, printed


def application_of(algolia):
    kept = ("name", "config", "state", "stats", "runs")
    crawlers = {}
    for id, crawler in algolia.crawlers.by_id.items():
        crawlers[id] = {name: getattr(crawler, name) for name in kept}
    indices = {name: asdict(index) for name, index in algolia.indices.by_name.items()}
    return {"crawlers": crawlers, "indices": indices, "keys": algolia.indices.keys}


def without_owner(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main():
    stages = shop_stages()
    with tempfile.TemporaryDirectory() as name, shop_at_origin({}) as shop, stand_in() as algolia:
        folder = Path(name)
        sessions, printed = use(Release(folder, algolia), shop, stages, algolia)
        saved = {"shop": stages, "sessions": sessions, "printed": printed, "algolia": application_of(algolia)}
        for stem, value in saved.items():
            (folder / f"{stem}.json").write_text(json.dumps(value, indent=1))
        with tarfile.open(Path(__file__).with_name("home.tar.xz"), "w:xz") as archive:
            for member in ["home", "export", *(f"{stem}.json" for stem in saved)]:
                archive.add(folder / member, member, filter=without_owner)


if __name__ == "__main__":
    main()
