// Where a page is in its site. See ../rendering.py for how these functions reach an extractor.

// An address as a browser resolves it, or nothing.
function resolved(link) {
  const parse = (address, base) => {
    try {
      return new url.constructor(String(address).trim(), base.href);
    } catch (error) {
      if (error.name !== "TypeError") throw error;
    }
  };
  resolved.base = resolved.base || parse($("base[href]").attr("href") || "", url) || url;
  return parse(link, resolved.base);
}

function isThisPage(link) {
  const plain = ({ pathname, search }) => pathname.replace(/(\/index)?\.html?$|\/$/, "") + search;
  const target = resolved(link);
  return Boolean(target) && plain(target) === plain(url);
}

// Of a menu's headings, the first whose list has a link to this page.
function menuSection(selector) {
  const name = url.pathname.replace(/(\/index)?\.html?$|\/$/, "").split("/").pop();
  const leadsHere = ({ attribs: { href, class: classes } }) => {
    if (!href || href === "#") return /current|active/.test(classes);
    return !href.includes("#") && (href.includes(name) || /^(\.|index)/.test(href)) && isThisPage(href);
  };
  const hasThisPage = (node) => $(node).next("ul, ol, nav, div, dl").find("a[href]").toArray().some(leadsHere);
  return [$(selector).toArray().find(hasThisPage)].filter(Boolean).map((node) => textOf(node));
}

// The breadcrumbs in a box. The first `common` are the same on every page.
function breadcrumbs(selector, common = 0) {
  const box = $(selector).first();
  const items = box.find("li").length > 1 ? box.find("li") : box.find("a[href]");
  const linkOf = (node) => node.attribs.href || $(node).find("a[href]").attr("href");
  const names = between(items.toArray().slice(0, 12).map((node) => ({ name: textOf(node), link: linkOf(node) })));
  return names.slice(Math.min(common, names.length - 1));
}

function jsonLdBreadcrumbs() {
  const list = jsonLdGraph().things.find((thing) => thing["@type"] === "BreadcrumbList") || {};
  const items = [].concat(...[].concat(list.itemListElement)).filter(Boolean).sort((a, b) => a.position - b.position);
  const crumbs = items.slice(0, 12).map(({ name, item }) => ({
    name: textOf($("<div>").html(String(name || (item && item.name) || ""))[0]),
    link: item && (item["@id"] || item.url || (isPlain(item) && item)),
  }));
  return between(crumbs);
}

// The names of the crumbs between the home page and this one.
function between(crumbs) {
  const homeNames = /^(home( ?page)?|top|accueil|start(seite)?|in[ií]cio|hjem|hem|etusivu|ana ?sayfa|strona główna|úvod|главная|головна|trang chủ|beranda|ホーム|トップ(ページ)?|首[页頁]|홈)$/i;
  const logo = (crumbs.length && resolved($("[class*=logo] a[href], a[href][class*=logo]").attr("href") || "/")) || {};
  const isHome = ({ name, link }) => {
    const target = link && link !== "#" && resolved(link);
    const isTop = target && !target.search && /^(\/[a-z]{2}([-_]\w+)?)?(\/(index\.\w+)?)?$/i.test(target.pathname);
    return isTop || homeNames.test(name) || (target && (target.host !== url.host || target.href === logo.href));
  };
  const bare = crumbs.map(({ name, link }) => ({ name: name.replace(/^[\s>›»/|＞]+|[\s>›»/|＞]+$/g, ""), link }));
  const named = bare.filter((it) => it.name);
  const last = named[named.length - 1];
  if (last && (!last.link || isThisPage(last.link) || css("h1").includes(last.name))) named.pop();
  return named.filter((it) => !isHome(it)).map((it) => clip(it.name, 100));
}

// The first source with any crumbs, as InstantSearch's hierarchical menu takes them.
function levels(...sources) {
  const names = (distinct(asText, ...sources) || []).slice(0, 6).map((name) => name.replace(/ > /g, " › "));
  const pairs = names.map((_, n) => ({ [`lvl${n}`]: names.slice(0, n + 1).join(" > ") }));
  return names.length ? Object.assign(...pairs) : undefined;
}
