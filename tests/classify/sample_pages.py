"""Small pages written for these tests, in several languages."""

import json

from crawler_factory.content.page import Page


def page(path, title, body, *, head="", body_class=""):
    html = f"""<!doctype html><html><head><meta charset="utf-8"><title>{title} | Tern</title>{head}</head>
    <body class="{body_class}"><nav><a href="/">Tern</a><a href="/blog/">Blog</a></nav>
    <main><h1>{title}</h1>{body}</main><footer><a href="/privacy">Privacy policy</a></footer></body></html>"""
    return Page(f"http://127.0.0.1:8000{path}", html.encode())


def json_ld(*types):
    data = {"@context": "https://schema.org", "@graph": [{"@type": name} for name in types]}
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def sections(text, *headings):
    return "".join(f"<h2>{heading}</h2><p>{text}</p>" for heading in headings)


EN = "The tide leaves the harbour twice a day, and the boats settle on the mud until it comes back. " * 4
DE = "Zweimal am Tag läuft das Wasser aus dem Hafen, und die Boote liegen so lange im Schlick. " * 4
FR = "La mer quitte le port deux fois par jour, et les bateaux attendent son retour sur la vase. " * 4
ES = "La marea deja el puerto dos veces al día y los barcos esperan su regreso sobre el barro. " * 4
JA = "潮は一日に二度港から引き、船は戻るまで泥の上で待ちます。" * 6
CARDS = "".join(
    f'<article class="card"><h2><a href="/log/day-{n}">Day {n} at sea</a></h2><p>We left early…</p></article>'
    for n in range(10)
)
POSTS = "".join(
    f'<div class="post"><b>sailor{n}</b><div class="postbody">{EN}</div><a>Quote</a></div>' for n in range(5)
)
CODE = "<pre><code>tern.moor(depth=3)</code></pre>"
BYLINE = '<p class="byline">By Ada Marsh</p><time datetime="2024-03-05">5 March 2024</time>'

LABELLED = [
    (
        "product",
        page("/oak-oar", "Oak oar", "<p>£40</p><button>Add to basket</button>", head=json_ld("Product")),
    ),
    (
        "product",
        page("/produkt/ruder", "Ruder", f"<p>40,00 €</p><button>In den Warenkorb</button><p>{DE}</p>"),
    ),
    (
        "article",
        page("/2024/03/05/a-night-on-the-mud/", "A night on the mud", BYLINE + sections(EN, "Dusk", "Dawn")),
    ),
    (
        "article",
        page("/actualites/une-nuit-au-port", "Une nuit au port", f"<time>5 mars 2024</time><p>{FR}</p>"),
    ),
    ("docs", page("/docs/mooring/", "Mooring", sections(EN, "Usage", "Parameters") + CODE * 3)),
    ("docs", page("/ja/docs/mooring/", "係留", sections(JA, "使い方", "引数") + CODE * 3)),
    (
        "support",
        page(
            "/help/change-a-booking",
            "Can I change a booking?",
            f"<p>{EN}</p><p>Was this article helpful?</p>",
        ),
    ),
    ("support", page("/preguntas-frecuentes/", "Preguntas frecuentes", sections(ES, "¿Cuándo?", "¿Dónde?"))),
    ("reference", page("/wiki/Tide", "Tide", sections(EN, "Causes", "External links"), body_class="ns-0")),
    ("reference", page("/glossar/ebbe/", "Ebbe", f"<p>{DE}</p>")),
    ("forum", page("/viewtopic.php?t=41", "Which anchor for mud?", POSTS)),
    (
        "forum",
        page("/quelle-ancre", "Quelle ancre ?", f"<p>{FR}</p>", head=json_ld("DiscussionForumPosting")),
    ),
    (
        "recipe",
        page(
            "/2024/03/05/chowder/", "Chowder", sections(EN, "Ingredients"), head=json_ld("Article", "Recipe")
        ),
    ),
    ("recipe", page("/rezepte/fischsuppe", "Fischsuppe", sections(DE, "Zutaten", "Zubereitung"))),
    ("event", page("/spring-regatta", "Spring regatta", f"<p>{EN}</p>", head=json_ld("SportsEvent"))),
    (
        "event",
        page(
            "/eventos/regata",
            "Regata",
            "<time>5 de mayo de 2025</time>" + sections(ES, "Lugar", "Organizador"),
        ),
    ),
    ("job", page("/o/8841", "Harbour pilot", f"<p>{EN}</p>", head=json_ld("JobPosting"))),
    (
        "job",
        page("/karriere/lotse", "Lotse (m/w/d)", sections(DE, "Ihre Aufgaben", "Ihr Profil", "Wir bieten")),
    ),
    ("person", page("/equipe/maelle-roux/", "Maëlle Roux", f'<img src="m.jpg" alt=""><p>{FR}</p>')),
    ("person", page("/about/helen-marsh/", "Helen Marsh", f"<p>{EN}</p>")),
    ("legal", page("/privacy", "Privacy policy", sections(EN, "Information we collect", "Your rights"))),
    ("legal", page("/datenschutz/", "Datenschutzerklärung", sections(DE, "Verantwortlicher", "Ihre Rechte"))),
    (
        "marketing",
        page("/", "Moorings made easy", sections(EN[:90], "How it works") + "<a href=/go>Get started</a>"),
    ),
    ("marketing", page("/quienes-somos/", "Quiénes somos", f"<p>{ES}</p>")),
    ("listing", page("/blog/page/2/", "Blog", CARDS)),
    ("listing", page("/products/oars/", "Oars", CARDS, body_class="archive tax-product_cat")),
    ("utility", page("/connexion", "Connexion", '<form><input name="u"><input type="password"></form>')),
    (
        "utility",
        Page("http://127.0.0.1:8000/docs/old/", '<meta http-equiv="refresh" content="0; url=/docs/new/">'),
    ),
]
