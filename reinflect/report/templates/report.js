"use strict";
// The sections of the report that follow the reader's choices: one language, two systems, and the items.

const ITEMS_A_PAGE = 25, MOST_VALUES = 20, SIGNIFICANT = 0.05;
const byId = (id) => document.getElementById(id);
const grouped = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const described = new Map(Array.from(document.querySelector("#items [name=language]").options, (o) => [o.value, o.dataset.details]));
const perLanguage = new Set(byId("items").dataset.perLanguage.split(" "));

// Tables

const figureCell = (...content) => element("td", { className: "number" }, ...content);
const percentCell = (part, whole) => figureCell(((100 * part) / whole).toFixed(2));
const itemsLink = (text, choices) => element("a", { href: linkTo("items", choices) }, text);
const nameCell = (text, details) => element("td", {}, word(text), details ? element("small", {}, details) : "");

function fillTable(figure, caption, titles, rows, totals = []) {
  const row = (cells) => element("tr", {}, ...cells);
  const head = titles.map((title, at) => element("th", { className: at ? "number" : "" }, word(title)));
  const table = element("table", {},
    element("thead", {}, row(head)), element("tbody", {}, ...rows.map(row)), element("tfoot", {}, ...totals.map(row)));
  makeSortable(table);
  figure.querySelector("figcaption").replaceChildren(caption);
  figure.querySelector(".scroll").replaceChildren(table);
}

// The slices of one language, or those that several can share. Of features and bundles, those with the most errors.
function sliceTitles(languages, complete) {
  const all = new Map(languages.flatMap((language) => [...language.slices]));
  const order = byId("items").dataset.slices.split(" ");
  return order.flatMap((name) => {
    const titles = [...all.keys()].filter((title) => all.get(title).name === name);
    if (!perLanguage.has(name)) return titles;
    if (languages.length !== 1) return [];
    if (complete) return titles.sort();
    const failures = (title) => languages[0].inSlice(title).length;
    return titles.sort((a, b) => failures(b) - failures(a)).slice(0, MOST_VALUES);
  });
}

// One language

function wilson(right, n) {
  const z = 1.959964, centre = (right + z * z / 2) / (n + z * z);
  const half = (z * Math.sqrt((right * (n - right)) / n + z * z / 4)) / (n + z * z);
  return `[${[Math.max(0, centre - half), centre + half].map((end) => (100 * end).toFixed(1)).join(", ")}]`;
}

function showDetail(languages, systems) {
  const figure = byId("detail-table"), [language] = languages;
  figure.hidden = languages.length !== 1;
  if (figure.hidden) return;
  const own = systems.filter((system) => language.verdictsOf(system).length);
  const row = (slice) => {
    const n = language.size(slice), items = language.inSlice(slice);
    const cell = (system) => {
      const seeds = language.verdictsOf(system);
      const right = n - sum(seeds.map((verdicts) => items.filter((item) => verdicts[item]).length)) / seeds.length;
      const link = itemsLink(((100 * right) / n).toFixed(2), { wrong: system, language: language.name, slice });
      return figureCell(link, element("small", {}, wilson(right, n)));
    };
    return [nameCell(slice || "All items"), figureCell(grouped(n)), ...own.map(cell)];
  };
  const caption = `Accuracy by slice in ${[language.name, described.get(language.name)].filter(Boolean).join(", ")}`;
  fillTable(figure, caption, ["Slice", "n", ...own], sliceTitles(languages).map(row), [row("")]);
}

// Two systems

function showComparison(languages, { a, b, language, slice }) {
  const shared = languages.filter((each) => each.systems.includes(a) && each.systems.includes(b));
  const pooled = (some, title) => {
    const parts = some.map((each) => each.pair(a, b, title));
    return Object.fromEntries(["n", "onlyA", "onlyB", "neither"].map((key) => [key, sum(parts.map((part) => part[key]))]));
  };
  const cells = (some, where) => {
    const { n, onlyA, onlyB, neither } = pooled(some, where.slice);
    const count = (number, choices) =>
      figureCell(number ? itemsLink(grouped(number), { a, b, ...where, ...choices }) : "0");
    const lead = ((100 * Math.abs(onlyA - onlyB)) / n).toFixed(2);
    return [
      figureCell(grouped(n)), percentCell(n - onlyB - neither, n), percentCell(n - onlyA - neither, n),
      figureCell((Number(lead) === 0 ? "" : onlyA > onlyB ? "+" : "-") + lead),
      count(onlyA, { right: a, wrong: b }), count(onlyB, { right: b, wrong: a }), count(neither, { wrong: a, also: b }),
    ];
  };
  const pCell = (p) => {
    const text = p === undefined ? "n/a" : p < 0.001 ? "<0.001" : p.toFixed(3);
    return figureCell(p < SIGNIFICANT ? element("b", {}, text) : text);
  };
  const titles = ["n", a, b, "Difference", `Only ${a} right`, `Only ${b} right`, "Both wrong"];
  const filled = shared.filter((each) => each.size(slice)), tested = (cell) => (slice ? [] : [cell]);
  const comparable = a !== b && filled.length > 0;
  byId("compare-none").hidden = comparable;
  byId("compare-languages").hidden = byId("compare-slices").hidden = !comparable;
  if (!comparable) return;
  fillTable(byId("compare-languages"), `${a} against ${b}, by language${slice ? `: ${slice}` : ""}`,
    ["Language", ...titles, ...tested("p")],
    filled.map((each) => [
      nameCell(each.name, described.get(each.name)), ...cells([each], { language: each.name, slice }), ...tested(pCell(each.p(a, b))),
    ]),
    filled.length > 1 ? [[nameCell("Pooled"), ...cells(filled, { slice }), ...tested(figureCell())]] : []);
  fillTable(byId("compare-slices"), `${a} against ${b}, by slice${shared.length > 1 ? ", with the languages pooled" : ` in ${shared[0].name}`}`,
    ["Slice", ...titles],
    sliceTitles(shared).map((title) => [nameCell(title), ...cells(shared, { language, slice: title })]));
}

// Items

function itemCard([language, item], chosen) {
  const [gold, ...others] = language.answers(item);
  const isChosen = (system) => chosen.includes(system) || chosen.includes(language.groupOf.get(system));
  // Right forms first, and then the chosen systems', of which the first is the one that gold is marked against.
  const rank = (answer) => (!answer.kind ? 0 : answer.systems.some(isChosen) ? 1 : 2);
  others.sort((a, b) => rank(a) - rank(b));
  const names = (systems) => systems.flatMap((system, at) =>
    [at ? ", " : "", isChosen(system) ? element("b", {}, word(system)) : word(system)]);
  const line = (className, sign, form, systems, ...why) => element("div", { className: `answer ${className}` },
    element("span", { className: "sign" }, sign), element("span", { className: "form" }, form),
    element("span", { className: "systems" }, ...systems), element("small", { className: "why" }, ...why));
  const meaning = (name) => element("abbr", { title: byId(`meaning-${name}`).textContent }, name);
  const slices = [...language.slices].filter(([, slice]) =>
    !perLanguage.has(slice.name) && slice.codes.includes(language.codes[slice.column][item]));
  return element("li", {},
    element("div", { className: "question" },
      element("span", { className: "lemma" }, word(language.lemma[item])),
      element("span", { className: "tags" }, ...visible(language.tags(item)).split(/(?<=;)/).flatMap((tag) => [tag, element("wbr", {})])),
      element("small", {}, word(language.name), described.get(language.name) ? `, ${described.get(language.name)}` : ""),
      element("small", {}, slices.map(([title]) => title).join(", "))),
    element("div", {},
      line("gold", "gold", marked(gold.form, others.find((answer) => answer.kind).form, "ins"),
        gold.systems.length ? names(gold.systems) : [element("small", {}, "no system")]),
      ...others.map(({ form, systems, kind, errorClass, evidence }) => kind
        ? line("wrong", "wrong", form ? marked(form, gold.form, "del") : element("small", {}, "no form"), names(systems),
          meaning(kind), " (", meaning(errorClass), "): ", ...sentence(evidence))
        : line("right", "right", word(form), names(systems)))));
}

let listed = [];

function showItems(languages, choices) {
  const features = new Set(languages.flatMap((language) => (choices.search ? language.bundles.flatMap(featuresOf) : [])));
  const terms = searchTerms(choices.search ?? "", (term) => features.has(term));
  const found = languages.map((language) => ({ language, ...language.find(choices, terms) }));
  listed = found.flatMap(({ language, items }) => items.filter((item) => language.hasWords(item)).map((item) => [language, item]));
  const pages = Math.max(1, Math.ceil(listed.length / ITEMS_A_PAGE));
  const page = Math.min(pages, Math.max(1, parseInt(choices.page) || 1)), start = (page - 1) * ITEMS_A_PAGE;
  const chosen = [choices.wrong, choices.also, choices.right];
  byId("item-list").replaceChildren(...listed.slice(start, start + ITEMS_A_PAGE).map((each) => itemCard(each, chosen)));
  const items = sum(found.map((each) => each.items.length)), errors = sum(found.map((each) => each.errors));
  const sampled = languages.some((language) => language.lemma.length < language.failed.length);
  byId("count").textContent = (items ? `${counted(errors, "error")} on ${counted(items, "item")}.` : "No error matches.") +
    (listed.length < items ? ` The page holds the words of ${grouped(listed.length)} of these items, and errors.tsv holds all.` : "") +
    (sampled && choices.search ? " A search for a word covers only the items whose words the page holds." : "");
  byId("pages").hidden = pages === 1;
  byId("page").textContent = `Page ${grouped(page)} of ${grouped(pages)}`;
  for (const [id, to] of [["previous", page - 1], ["next", page + 1]]) {
    byId(id).dataset.page = to;
    byId(id).disabled = to < 1 || to > pages;
  }
}

function listedRows(systems) {
  const rows = listed.map(([language, item]) => {
    const formOf = new Map(language.answers(item).flatMap((answer) => answer.systems.map((system) => [system, answer.form])));
    return [language.name, language.lemma[item], language.tags(item), language.gold[item], ...systems.map((system) => formOf.get(system) ?? "")];
  });
  return [["language", "lemma", "tags", "gold", ...systems], ...rows].map((row) => row.map(asText));
}

// The choices

function showChoices(languages, choices) {
  for (const select of document.querySelectorAll(".filters [name=slice]")) {
    const titles = new Set([...sliceTitles(languages, true), choices.slice].filter(Boolean));
    select.replaceChildren(new Option("all", ""), ...Array.from(titles, (title) => new Option(visible(title), title)));
  }
  for (const control of document.querySelectorAll(".filters [name]"))
    if (control.value !== (choices[control.name] ?? "")) control.value = choices[control.name] ?? "";
}

// Draws a section again only when a choice that it depends on has changed.
function whenChanged(names, draw) {
  let drawn;
  return (languages, choices) => {
    const wanted = JSON.stringify(names.map((name) => choices[name]));
    if (wanted !== drawn) draw(languages, choices);
    drawn = wanted;
  };
}

unpack(byId("packed").textContent).then((all) => {
  const values = (selector) => Array.from(document.querySelectorAll(selector), (option) => option.value);
  const systems = values("#compare [name=a] option"), groups = values("#items [name=wrong] .group");
  const sections = [
    whenChanged(["language"], (languages) => showDetail(languages, groups)),
    whenChanged(["a", "b", "language", "slice"], showComparison),
    whenChanged(["wrong", "also", "right", "language", "slice", "kind", "search", "page"], showItems),
  ];
  for (const figure of document.querySelectorAll("figure.live"))
    addTools(figure, figure.id === "listed" ? () => listedRows(systems) : undefined);
  followView((given) => {
    const choices = { a: systems[0], b: byId("compare").dataset.second, ...given };
    const languages = all.filter((language) => !choices.language || language.name === choices.language);
    showChoices(languages, choices);
    for (const draw of sections) draw(languages, choices);
  });
  document.body.classList.add("ready");
});
