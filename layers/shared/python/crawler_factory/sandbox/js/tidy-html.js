// Builds Cheerio's tree from HTML that a parser has written out: every tag closed, every value quoted.
// That needs none of HTML's error recovery, and takes a fraction of the time.
import { Comment, Document, Element, Text } from "domhandler";

const EMPTY = new Set("area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr".split(" "));
const RAW_TEXT = new Set("iframe noembed noframes noscript plaintext script style xmp".split(" "));
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&nbsp;": "\u00a0" };
const XHTML = "http://www.w3.org/1999/xhtml";
const NAME = /[^ >]+/y;
const ATTRIBUTE = / ([^ >][^ =>]*)(?:="([^"]*)")?/y;

const unescaped = (text) => (text.includes("&") ? text.replace(/&(?:amp|lt|gt|quot|nbsp);/g, (it) => ENTITIES[it]) : text);

function append(parent, node) {
  const { children } = parent;
  if (children.length) {
    node.prev = children[children.length - 1];
    node.prev.next = node;
  }
  node.parent = parent;
  children.push(node);
  return node;
}

function endOf(html, mark, from) {
  const at = html.indexOf(mark, from);
  return at < 0 ? html.length : at;
}

/** The document, and its elements in order. */
export function parseTidy(html) {
  const root = new Document([]);
  const elements = [];
  let parent = root;
  let at = 0;
  while (at < html.length) {
    const tag = endOf(html, "<", at);
    if (tag > at) append(parent, new Text(unescaped(html.slice(at, tag))));
    if (tag === html.length) break;
    if (html.startsWith("<!--", tag)) {
      const end = endOf(html, "-->", tag + 4);
      append(parent, new Comment(html.slice(tag + 4, end)));
      at = end + 3;
    } else if ("/!?".includes(html[tag + 1])) {
      const end = endOf(html, ">", tag);
      const name = html.slice(tag + 2, end);
      if (name === "template" && parent.type === "root" && parent.parent) parent = parent.parent;
      if (name === parent.name) parent = parent.parent;
      at = end + 1;
    } else {
      NAME.lastIndex = tag + 1;
      const [name] = NAME.exec(html);
      const attribs = Object.create(null);
      at = ATTRIBUTE.lastIndex = NAME.lastIndex;
      while (html[at] === " ") {
        const [, attribute, value = ""] = ATTRIBUTE.exec(html);
        attribs[attribute] = unescaped(value);
        at = ATTRIBUTE.lastIndex;
      }
      at++;
      const element = append(parent, new Element(name, attribs, []));
      element.namespace = XHTML; // Without it, Cheerio would escape a script's text when asked for it.
      elements.push(element);
      if (RAW_TEXT.has(name)) {
        const end = endOf(html, `</${name}>`, at);
        if (end > at) append(element, new Text(html.slice(at, end)));
        at = end + name.length + 3;
      } else if (name === "template") {
        parent = append(element, new Document([]));
      } else if (!EMPTY.has(name)) {
        parent = element;
      }
    }
  }
  return { root, elements };
}
