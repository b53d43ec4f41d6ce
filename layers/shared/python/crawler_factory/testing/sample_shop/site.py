"""The sample site's pages, made from content.toml."""

import json
import re
import tomllib
from html import escape
from pathlib import Path
from typing import Any

SHOP = "Fernway Teas"
MENU = {"/shop": "Shop", "/blog": "Journal", "/docs/getting-started": "Kettle manual", "/about": "About"}


def files_of(origin: str) -> dict[str, str]:
    content = tomllib.loads(Path(__file__).with_name("content.toml").read_text("utf-8"))
    manual = {f"/docs/{_slug(page['title'])}": page for page in content["manual"]}
    families = {
        "product": {
            f"/shop/{_slug(tea['title'])}": _product(tea, n) for n, tea in enumerate(content["teas"], 101)
        },
        "post": {
            f"/blog/{post['date'][:4]}/{_slug(post['title'])}": _post(post) for post in content["posts"]
        },
        "manual": {path: _manual_page(page, manual) for path, page in manual.items()},
        "page": {page["path"]: _page(page["title"], _paragraphs(page["text"])) for page in content["pages"]},
    }
    families["page"]["/shop"] = _listing("All teas", list(families["product"]), content["teas"])
    families["page"]["/blog"] = _listing("Latest posts", list(families["post"]), content["posts"])
    files = {path: html for pages in families.values() for path, html in pages.items()}
    for family, pages in families.items():
        files[f"/{family}-sitemap.xml"] = _sitemap("urlset", "url", [origin + path for path in pages])
    files["/sitemap.xml"] = _sitemap(
        "sitemapindex", "sitemap", [f"{origin}/{name}-sitemap.xml" for name in families]
    )
    files["/robots.txt"] = f"User-agent: *\nDisallow: /cart\nSitemap: {origin}/sitemap.xml\n"
    return files


def _slug(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower()).strip("-")


def _paragraphs(text: str) -> str:
    return "".join(f"<p>{escape(paragraph)}</p>" for paragraph in text.strip().split("\n\n"))


def _page(title: str, body: str, linked_data: dict[str, Any] | None = None, aside: str = "") -> str:
    menu = " ".join(f'<a href="{path}">{label}</a>' for path, label in MENU.items())
    data = json.dumps({"@context": "https://schema.org", **linked_data}) if linked_data else ""
    script = f'<script type="application/ld+json">{data}</script>' if data else ""
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>{escape(title)} | {SHOP}</title>{script}</head>
<body><header><a href="/">{SHOP}</a><nav>{menu} <a href="/cart">Cart</a></nav></header>
{aside}<main><h1>{escape(title)}</h1>{body}</main>
<footer><a href="/privacy">Privacy policy</a> <a href="/terms">Terms</a> Free delivery over €40.</footer>
</body></html>"""


def _product(tea: dict[str, Any], number: int) -> str:
    offer = {"@type": "Offer", "price": tea["price"], "priceCurrency": "EUR", "availability": "InStock"}
    data = {"@type": "Product", "name": tea["title"], "sku": f"FT-{number}", "brand": SHOP, "offers": offer}
    buy = f'<p class="price">€{tea["price"]:.2f}</p><form action="/cart"><button>Add to cart</button></form>'
    return _page(tea["title"], f'{buy}<div class="description">{_paragraphs(tea["text"])}</div>', data)


def _post(post: dict[str, Any]) -> str:
    author = {"@type": "Person", "name": post["author"]}
    data = {
        "@type": "BlogPosting",
        "headline": post["title"],
        "datePublished": post["date"],
        "author": author,
    }
    byline = f'<p class="byline">By {post["author"]}, <time>{post["date"]}</time></p>'
    return _page(post["title"], f"{byline}<article>{_paragraphs(post['text'])}</article>", data)


def _manual_page(page: dict[str, Any], manual: dict[str, Any]) -> str:
    contents = "".join(f'<li><a href="{path}">{other["title"]}</a></li>' for path, other in manual.items())
    parts = (
        f'<h2 id="{_slug(heading)}">{heading}</h2>{_paragraphs(text)}'
        for heading, text in page["parts"].items()
    )
    body = "".join(parts) + f"<pre><code>{escape(page['example'])}</code></pre>"
    return _page(page["title"], body, aside=f'<aside class="docs-sidebar"><ul>{contents}</ul></aside>')


def _listing(title: str, paths: list[str], items: list[dict[str, Any]]) -> str:
    cards = (
        f'<li class="card"><h2><a href="{path}">{item["title"]}</a></h2>{escape(item["text"][:60])}…</li>'
        for path, item in zip(paths, items, strict=True)
    )
    return _page(
        title, f'<ul class="cards">{"".join(cards)}</ul>', {"@type": "CollectionPage", "name": title}
    )


def _sitemap(root: str, entry: str, urls: list[str]) -> str:
    entries = "".join(f"<{entry}><loc>{url}</loc></{entry}>\n" for url in urls)
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{entries}</{root}>\n'
