"""A site in git: any machine can deploy it, check it and repair it."""

import lzma
import re
import shutil

import pytest

from crawler_factory.algolia.calls import wait_until
from crawler_factory.core.errors import UsageError
from crawler_factory.review.site_file import as_toml
from crawler_factory.review.site_file_reading import read_site_file
from tests.accounts import stand_in_for, writes_to
from tests.built_shop import PRODUCTS
from tests.shop import shop
from tests.sites import page, urlset, words_for


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))


def test_a_folder_is_applied_from_any_home_and_twice_at_once(cli, serve):
    site = serve(shop())
    session, file = cli.discover(site)["session"], cli.folder / "site/site.toml"
    cli("review", session, "field", "Products", "shelf", "--constant", "Tea")
    cli("crawl", session)
    cli("review", session, "export", "site")
    text = file.read_text()
    cli("review", session, "export", "site")
    assert file.read_text() == text and text.count("\n") < 60
    site.requests.clear()
    assert cli.elsewhere("a").json("apply", "site", "--dry-run") == cli.json("build", session, "--dry-run")
    edit(
        file,
        "[categories.product]",
        '[categories.product]\ndrop = [".by-the-way"]\nsynonyms = [["chai", "tea"]]',
    )
    assert ".by-the-way" in str(cli.elsewhere("a").json("apply", "site", "--dry-run"))
    assert site.requests == []

    with stand_in_for(cli, site.origin) as algolia:
        both = [cli.elsewhere(name).start("apply", "site", "--yes") for name in "bc"]
        said = [each.communicate(timeout=100)[1] for each in both]
        crawlers = {each.name: each for each in algolia.crawlers.by_id.values()}
        assert ([each.returncode for each in both], len(crawlers), len(algolia.crawlers.by_id)) == (
            [0, 0],
            5,
            5,
        ), said
        cli.elsewhere("d")("apply", "site", "--yes")
        key = algolia.indices.keys[crawlers[PRODUCTS].config["apiKey"]]
        assert key["indexes"] == [PRODUCTS, f"{PRODUCTS}.*"]
        writes_to(algolia)
        assert {each["action"] for each in cli.elsewhere("e").json("apply", "site", "--yes")["crawlers"]} == {
            "keep"
        }
        assert writes_to(algolia) == []

        cli.elsewhere("f")("crawlers", "crawl", PRODUCTS)
        wait_until(lambda: len(algolia.indices.by_name[PRODUCTS].records) == 8, "crawling")
        crawlers[PRODUCTS].config["rateLimit"] = 7
        edit(file, 'constant = "Tea"', 'constant = "Leaves"')
        plan = cli.elsewhere("g")("apply", "site", exits=1).stderr
        assert (
            '-   shelf: first(asText, ["Tea"])' in plan
            and "keeps what was edited at Algolia: rateLimit" in plan
        )
        assert writes_to(algolia) == [
            f"POST /api/1/crawlers/{id}/reindex"
            for id, each in algolia.crawlers.by_id.items()
            if each.name == PRODUCTS
        ]
        cli.elsewhere("g")("apply", "site", "--yes")
        assert "Leaves" in str(crawlers[PRODUCTS].config) and crawlers[PRODUCTS].config["rateLimit"] == 7
        for path in file.parent.rglob("*.*"):
            data = path.read_bytes()
            assert key["value"].encode() not in (lzma.decompress(data) if path.suffix == ".xz" else data)

    edit(file, 'drop = [".by-the-way"]', 'drop = ["p >"]')
    line = file.read_text().partition('drop = ["p >"]')[0].count("\n") + 1
    assert (
        f"line {line}, `categories.product.drop`"
        in cli.elsewhere("h")("apply", "site", "--dry-run", exits=2).stderr
    )


def test_a_scheduled_job_checks_a_folder_and_repairs_it_as_a_change_to_its_files(cli, serve):
    files = shop()
    site = serve(files)
    session, file, job = cli.discover(site)["session"], cli.folder / "site/site.toml", cli.elsewhere("ci")
    cli("review", session, "export", "site")
    edit(file, 'name = "Blog"', 'name = "Journal"  # As the menu has it.')
    refused = job("check", "site", exits=1).stderr
    assert "private address" in refused and "nothing was checked" in refused
    job.env["CRAWLER_FACTORY_ALLOW_NETWORKS"] = "127.0.0.1/32"
    assert job.json("check", "site")["pages"] == 23
    assert job.json("rediscover", "site")["changes"] == []

    # Its sample pages show what a redesign has moved into the text.
    site.files = {
        path: re.sub("</?(main|article|nav|header|footer)", lambda tag: tag[0].replace(tag[1], "div"), html)
        for path, html in files.items()
    }
    assert "take in text that they left out" in job("rediscover", "site").stdout
    site.files = files

    guides = {
        f"/guides/{words_for(str(n), 2).replace(' ', '-')}": page(
            title=f"Guide {n}", text=words_for(str(n), 200)
        )
        for n in range(9)
    }
    files |= guides | {"/more.xml": urlset(*guides)}
    files["/sitemap.xml"] = files["/sitemap.xml"].replace(
        "</sitemapi", "<sitemap><loc>@/more.xml</loc></sitemap></sitemapi"
    )
    assert job.json("rediscover", "site")["repair"]
    job("rediscover", "site", "--approve")
    assert 'name = "Journal"  # As the menu has it.' in file.read_text()
    assert "/guides/" in str(cli.elsewhere("colleague").json("apply", "site", "--dry-run"))

    shutil.rmtree(file.parent)
    cli("review", session, "export", "site")
    edit(file, 'name = "Blog"', 'name = "Notes"')
    assert "Notes" in [each["name"] for each in cli.json("review", session, "import", "site")["categories"]]


def test_a_set_of_synonyms_outlasts_a_part_of_it_and_an_empty_name_is_refused(cli, serve):
    session, file = cli.discover(serve(shop()))["session"], cli.folder / "site/site.toml"
    cli("review", session, "synonyms", "Products", "chai", "tea")
    cli("review", session, "synonyms", "Products", "chai", "tea", "cha")
    cli("review", session, "export", "site")
    edit(file, '["chai", "tea"], ', "")
    cli("review", "site", "export", "again")
    assert 'synonyms = [["chai", "tea", "cha"]]' in (cli.folder / "again/site.toml").read_text()
    edit(file, 'name = "Blog"', 'name = ""')
    assert ".name`" in cli("apply", "site", "--dry-run", exits=2).stderr


CLEAN = 'format = 1\nsite = "https://thé.example/"\n\n[categories.product]\nname = "Teas"\n'


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", " \r").encode(),
    ],
)
def test_the_file_is_read_however_it_was_saved(data, tmp_path):
    (tmp_path / "site.toml").write_bytes(data)
    values = read_site_file(tmp_path).values
    assert (values.site, values.categories["product"].name) == ("https://thé.example/", "Teas")


def test_a_file_whose_tables_lie_apart_is_saved_with_its_decisions_and_comments(tmp_path):
    text = f"# Ours.\n{CLEAN}[categories.docs]\n[categories.product.fields.shelf]\nconstant = 'Tea'\n"
    (file := tmp_path / "site.toml").write_text(text)
    decided = read_site_file(tmp_path).values
    product = decided.categories["product"]
    product.name, product.fields, product.drop = None, {}, [".caf\ufffd"]
    file.write_text(as_toml(decided, text))
    assert read_site_file(tmp_path).values == decided and file.read_text().startswith("# Ours.\n")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (f"{CLEAN}seleted = false".encode(), r"line 6, .* Did you mean `selected`"),
        (
            f"{CLEAN}[categories.product.fields.a]\nselecter = 'p'".encode(),
            r"line 7, .* Did you mean `selector`",
        ),
        (f"{CLEAN}[algolia]\nplan = 'fre'".encode(), r"line 7, .* 'free'"),
        (f'{CLEAN}selected = "no"'.encode(), "line 6, .* boolean"),
        (f"{CLEAN}index = “teas”".encode(), "line 6, .* curly quotes"),
        (CLEAN.encode("cp1252"), "Line 2 .* not UTF-8"),
        (CLEAN.replace("1", "2").encode(), "only format 1"),
        (f"{CLEAN}synonyms = ['chai', 'tea']".encode(), "line 6, .* its own brackets"),
        pytest.param(f"{CLEAN}drop = {'[' * 5000}".encode(), "nested too deeply", id="deep"),
        pytest.param(f"{CLEAN}drop = {'1' * 5000}".encode(), "too long", id="long"),
        pytest.param(f"{CLEAN}{' ' * 500_000}\nnam = 1".encode(), "line 7, ", id="blank"),
    ],
)
def test_a_mistake_names_its_line(data, message, tmp_path):
    (tmp_path / "site.toml").write_bytes(data)
    with pytest.raises(UsageError, match=message):
        read_site_file(tmp_path)
