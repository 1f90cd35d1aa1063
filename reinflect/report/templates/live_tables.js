"use strict";
// The tables that are counted from the items as the reader chooses: one language, and two systems.

const MOST_VALUES = 20;

const figureCell = (...content) => element("td", { className: "number" }, ...content);
const percent = (part, whole) => ((100 * part) / whole).toFixed(2);
const itemsLink = (text, choices) => element("a", { href: linkTo("items", choices) }, text);
const nameCell = (text, details) => element("td", {}, word(text), details ? element("small", {}, details) : "");

function fillTable(id, caption, titles, rows, totals = []) {
  const row = (cells) => element("tr", {}, ...cells);
  const head = titles.map((title, at) => element("th", { className: at ? "number" : "" }, word(title)));
  const table = element("table", {},
    element("thead", {}, row(head)),
    element("tbody", {}, ...rows.map(row)),
    element("tfoot", {}, ...totals.map(row)));
  makeSortable(table);
  byId(id).querySelector("figcaption").replaceChildren(caption);
  byId(id).querySelector(".scroll").replaceChildren(table);
}

// The slices of one language, or those that several can share.
// Of features and bundles only the `most` with the most failed items.
function sliceTitles(languages, most = MOST_VALUES) {
  const all = new Map(languages.flatMap((language) => [...language.slices]));
  return report.slices.flatMap((name) => {
    const titles = [...all.keys()].filter((title) => all.get(title).name === name);
    if (!report.perLanguage.includes(name)) return titles;
    if (languages.length !== 1) return [];
    const failures = (title) => languages[0].inSlice(title).length;
    return most === Infinity ? titles.sort() : titles.sort((a, b) => failures(b) - failures(a)).slice(0, most);
  });
}

// One language

function wilson(right, n) {
  const z = 1.959964, centre = (right + (z * z) / 2) / (n + z * z);
  const half = (z * Math.sqrt((right * (n - right)) / n + (z * z) / 4)) / (n + z * z);
  return `[${[Math.max(0, centre - half), centre + half].map((end) => (100 * end).toFixed(1)).join(", ")}]`;
}

function showDetail(languages) {
  const [language] = languages;
  byId("detail-table").hidden = languages.length !== 1;
  if (languages.length !== 1) return;
  const systems = report.ranked.filter((system) => language.systems.includes(report.averaged.get(system)[0]));
  const row = (slice) => {
    const n = language.size(slice), items = language.inSlice(slice);
    const cell = (system) => {
      const seeds = report.averaged.get(system).flatMap((seed) => language.verdictsOf(seed));
      const right = n - sum(seeds.map((verdicts) => items.filter((item) => verdicts[item]).length)) / seeds.length;
      const link = itemsLink(percent(right, n), { wrong: system, language: language.name, slice });
      return figureCell(link, element("small", {}, wilson(right, n)));
    };
    return [nameCell(slice || "All items"), figureCell(grouped(n)), ...systems.map(cell)];
  };
  const caption = `Accuracy by slice in ${language.title}`;
  fillTable("detail-table", caption, ["Slice", "n", ...systems], sliceTitles(languages).map(row), [row("")]);
}

// Two systems

// `where` holds the language and the slice that these languages' counts lead to.
function pairCells(languages, a, b, where) {
  const parts = languages.map((language) => language.pair(a, b, where.slice));
  const [n, onlyA, onlyB, neither] = ["n", "onlyA", "onlyB", "neither"].map((key) => sum(parts.map((part) => part[key])));
  const count = (number, choices) => (number ? itemsLink(grouped(number), { a, b, ...where, ...choices }) : "0");
  const lead = percent(Math.abs(onlyA - onlyB), n);
  return [
    grouped(n),
    percent(n - onlyB - neither, n),
    percent(n - onlyA - neither, n),
    (Number(lead) === 0 ? "" : onlyA > onlyB ? "+" : "-") + lead,
    count(onlyA, { right: a, wrong: b }),
    count(onlyB, { right: b, wrong: a }),
    count(neither, { wrong: a, also: b }),
  ].map((content) => figureCell(content));
}

function pCell(language, a, b) {
  const [text, significant] = language.test(a, b) ?? ["n/a"];
  return figureCell(significant ? element("b", {}, text) : text);
}

function showComparison(languages, { a, b, language, slice }) {
  const shared = languages.filter((each) => each.systems.includes(a) && each.systems.includes(b));
  const filled = shared.filter((each) => each.size(slice)), comparable = a !== b && filled.length > 0;
  byId("compare-none").hidden = comparable;
  byId("compare-languages").hidden = byId("compare-slices").hidden = !comparable;
  if (!comparable) return;
  const titles = ["n", a, b, "Difference", `Only ${a}`, `Only ${b}`, "Both wrong"];
  const ifWhole = (cell) => (slice ? [] : [cell]);
  const rows = filled.map((each) => [
    nameCell(each.name, each.details),
    ...pairCells([each], a, b, { language: each.name, slice }),
    ...ifWhole(pCell(each, a, b)),
  ]);
  const pooled = [nameCell("Pooled"), ...pairCells(filled, a, b, { slice }), ...ifWhole(figureCell())];
  fillTable("compare-languages", `${a} against ${b}, by language${slice ? `: ${slice}` : ""}`,
    ["Language", ...titles, ...ifWhole("p")], rows, filled.length > 1 ? [pooled] : []);
  const scope = shared.length > 1 ? "with the languages pooled" : `in ${shared[0].name}`;
  fillTable("compare-slices", `${a} against ${b}, by slice, ${scope}`, ["Slice", ...titles],
    sliceTitles(shared).map((title) => [nameCell(title), ...pairCells(shared, a, b, { language, slice: title })]));
}
