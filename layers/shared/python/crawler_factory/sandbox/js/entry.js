// What the sandbox's V8 holds. Every function of `sandbox` answers in JSON, with a result or an error.
import "./base64.js";
import "core-js/actual/url/index.js";
import "core-js/actual/url-search-params/index.js";
import { load } from "cheerio";
import picomatch from "picomatch/posix.js";
import { helpersFor } from "./algolia-helpers.js";
import { markLines } from "./mark-lines.js";
import { quickCheerio } from "./quick-select.js";
import { parseTidy } from "./tidy-html.js";

const ignore = () => {};
globalThis.console = { log: ignore, info: ignore, warn: ignore, error: ignore, debug: ignore };
globalThis.currentLine = 1;
// Extractors are synchronous, and a timer would run after its call's time limit had been lifted.
globalThis.setTimeout = undefined;

const MOST_GENERATED = 100;

let extractor;
const generated = new Map();

function compile(source) {
  const compiled = (0, eval)(`(${markLines(source, "currentLine")}\n)\n//# sourceURL=extractor`);
  if (typeof compiled !== "function") throw new TypeError("the source is not a function");
  return compiled;
}

function lineOf(error) {
  const frame = /\bextractor:(\d+):/.exec(error?.stack);
  return error?.loc?.line ?? (frame ? Number(frame[1]) : globalThis.currentLine);
}

const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

// Half of a surrogate pair could not be saved as UTF-8.
const wellFormed = (key, value) => (typeof value === "string" ? value.toWellFormed() : value);
const { parse, stringify } = JSON; // A script may replace them.
const reply = (value) => stringify(value, wellFormed);

const sandbox = {
  extract(source, url, html) {
    globalThis.currentLine = 1;
    try {
      extractor ??= compile(source);
      const page = { url: new URL(url), $: load(html), contentLength: html.length, fileType: "html" };
      const records = extractor({ ...page, dataSources: {}, helpers: helpersFor(page.url, page.$) });
      if (Array.isArray(records) && records.every(isRecord)) return reply({ result: records });
      return reply({ error: "must return an array of objects" });
    } catch (error) {
      return reply({ error: `failed at line ${lineOf(error)}: ${String(error).slice(0, 500)}` });
    }
  },

  // Our own code needs no V8 to itself and no line numbers, and it does not change the page.
  extractTidy(source, url, tidyHtml) {
    try {
      if (generated.size > MOST_GENERATED) generated.clear();
      if (!generated.has(source)) generated.set(source, (0, eval)(`(${source})`));
      return reply({ result: generated.get(source)({ url: new URL(url), $: quickCheerio(parseTidy(tidyHtml)) }) });
    } catch (error) {
      return reply({ error: `failed: ${String(error).slice(0, 500)}` });
    }
  },

  matchGlobs(patterns, urls) {
    try {
      const matchers = patterns.map((pattern) => picomatch(pattern));
      const matching = (url) => matchers.flatMap((matches, index) => (matches(url) ? [index] : []));
      return reply({ result: urls.map(matching) });
    } catch (error) {
      return reply({ error: `failed: ${error}` });
    }
  },
};

// The arguments come as data. As part of a script, V8 would keep a copy of every page.
globalThis.answer = (name, args) => sandbox[name](...parse(args));
