"""Products, articles and manuals of lifelike length, whose words are as unevenly common as a language's."""

import json
import random
from itertools import accumulate

from benchmarks.generated_site import Site, made_up_words

VOCABULARY = 30_000
SECTIONS = 12
KINDS = ("products", "products", "blog", "blog", "docs")
LINKED_FROM_THE_MENU = 40
END_OF_TEXT = "</article>"
NOTICE = "<p>Join our newsletter today, and get ten per cent off the next order that you place with us.</p>"


class Pages:
    def __init__(self, count: int) -> None:
        self._rng = random.Random(2)
        self.words = made_up_words(VOCABULARY, self._rng)
        """The commonest first."""
        self._weights = list(accumulate(1 / (place + 3) for place in range(VOCABULARY)))  # Zipf's law.
        self.titles: dict[str, str] = {}
        """By path."""
        for number in range(count):
            title = " ".join(self._rng.choices(self.words, k=2) + self._some(2))
            section, slug = self.words[100 + number % SECTIONS], title.replace(" ", "-")
            self.titles[f"/{KINDS[number % len(KINDS)]}/{section}/{slug}-{number}"] = title.title()
        self._paths = list(self.titles)
        self._menu = "".join(
            f'<li class="menu-item menu-item-{place}">{self._link(path)}</li>'
            for place, path in enumerate(self._paths[:LINKED_FROM_THE_MENU])
        )
        self._styles = "".join(f".{word}{{margin:0 auto;padding:1rem}}" for word in self.words[:200])

    def publish(self, site: Site) -> None:
        site.write_sitemaps(iter(self._paths), len(self._paths), 50_000, rich=False)
        writers = {"products": self._product, "blog": self._post, "docs": self._manual}
        for path, title in self.titles.items():
            site.pages[path] = self._framed(title, *writers[path.split("/")[1]](title))
        site.pages["/"] = self._framed("Home", {"@type": "WebSite"}, self._paragraphs(3))

    def _framed(self, title: str, schema: dict[str, object], text: str) -> bytes:
        data = json.dumps({"@context": "https://schema.org", **schema})
        return (
            f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title} | Example</title>'
            f'<meta name="description" content="{self._sentence()}"><style>{self._styles}</style>'
            f'<script type="application/ld+json">{data}</script></head><body>'
            f'<header><nav><ul class="menu">{self._menu}</ul></nav></header>'
            f"<main><article><h1>{title}</h1>{text}{END_OF_TEXT}</main>"
            f"<footer><p>Copyright Example. All rights reserved.</p></footer></body></html>"
        ).encode()

    def _product(self, title: str) -> tuple[dict[str, object], str]:
        price, brand = self._rng.randint(3, 300), self._rng.choice(self.words[200:230]).title()
        offer = {"@type": "Offer", "price": price, "priceCurrency": "USD"}
        sku = f"SKU-{self._rng.randrange(10**8)}"
        schema = {"@type": "Product", "name": title, "sku": sku, "brand": brand, "offers": offer}
        return dict(schema), f'<p class="price">${price}</p><button>Add to cart</button>{self._paragraphs(4)}'

    def _post(self, title: str) -> tuple[dict[str, object], str]:
        author = self._rng.choice(self.words[300:320]).title()
        day = f"{self._rng.randint(2015, 2025)}-{self._rng.randint(1, 12):02}-{self._rng.randint(1, 28):02}"
        schema = {"@type": "BlogPosting", "headline": title, "author": {"name": author}, "datePublished": day}
        return dict(schema), f'<time datetime="{day}">{day}</time>{self._paragraphs(14)}'

    def _manual(self, title: str) -> tuple[dict[str, object], str]:
        sections = (
            f'<h2 id="part-{number}">{" ".join(self._some(3)).capitalize()}</h2>{self._paragraphs(2)}'
            f"<pre><code>{self._sentence()}</code></pre>"
            for number in range(5)
        )
        return {"@type": "TechArticle", "headline": title}, "".join(sections)

    def _paragraphs(self, usual: int) -> str:
        paragraphs = []
        for _ in range(self._rng.randint(usual // 2, usual * 3 // 2)):
            sentences = [self._sentence() for _ in range(4)]
            if self._rng.random() < 0.4:
                sentences.append(self._link(self._rng.choice(self._paths)))
            paragraphs.append(f"<p>{' '.join(sentences)}</p>")
        return "".join(paragraphs)

    def _link(self, path: str) -> str:
        return f'<a href="{path}">{self.titles[path]}</a>'

    def _sentence(self) -> str:
        return " ".join(self._some(self._rng.randint(8, 24))).capitalize() + "."

    def _some(self, count: int) -> list[str]:
        return self._rng.choices(self.words, cum_weights=self._weights, k=count)


def add_a_notice(site: Site) -> None:
    """To every page's text. After the discovery, it gives `check --fix` something to mend."""
    for path, html in site.pages.items():
        site.pages[path] = html.replace(END_OF_TEXT.encode(), (NOTICE + END_OF_TEXT).encode())
