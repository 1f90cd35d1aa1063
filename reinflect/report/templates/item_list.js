"use strict";
// The list of failed items, each with every system's form.

const ITEMS_A_PAGE = 25;
// As [language, item]: all that pass the filters and have their words on the page.
let listed = [];

const part = (className, ...children) => element("span", { className }, ...children);
const aside = (...children) => element("small", {}, ...children);
const defined = (name) => element("abbr", { title: byId(`meaning-${name}`).textContent }, name);

function question(language, item) {
  const slices = [...language.slices].filter(([, { name, column, codes }]) =>
    !report.perLanguage.includes(name) && codes.includes(language.codes[column][item]));
  const tags = visible(language.tags(item)).split(/(?<=;)/).flatMap((tag) => [tag, element("wbr", {})]);
  return element("div", { className: "question" },
    part("lemma", word(language.lemma[item])),
    part("tags", ...tags),
    aside(word(language.title)),
    aside(slices.map(([title]) => title).join(", ")));
}

function answerLine(verdict, form, systems, isChosen, why = []) {
  const names = systems.flatMap((system, at) => {
    const name = isChosen(system) ? element("b", {}, word(system)) : word(system);
    return at < systems.length - 1 ? [part("", name, ","), " "] : [part("", name)];
  });
  return element("div", { className: `answer ${verdict}` },
    part("sign", verdict),
    part("form", form),
    part("systems", ...(names.length ? names : [aside("no system")])),
    element("small", { className: "why" }, ...why));
}

function itemCard(language, item, chosen) {
  const [gold, ...others] = language.answers(item);
  const isChosen = (system) => chosen.includes(system) || chosen.includes(report.groupOf.get(system));
  const right = others.filter((answer) => !answer.kind), wrong = others.filter((answer) => answer.kind);
  wrong.sort((a, b) => b.systems.some(isChosen) - a.systems.some(isChosen));
  const wrongLine = ({ form, systems, kind, errorClass, evidence }) =>
    answerLine("wrong", form ? marked(form, gold.form, "del") : aside("no form"), systems, isChosen,
      [defined(kind), " (", defined(errorClass), "): ", ...sentence(evidence)]);
  return element("li", {}, question(language, item), element("div", {},
    answerLine("gold", marked(gold.form, wrong[0].form, "ins"), gold.systems, isChosen),
    ...right.map(({ form, systems }) => answerLine("right", word(form), systems, isChosen)),
    ...wrong.map(wrongLine)));
}

function countInWords(found, searching) {
  const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
  const items = sum(found.map((each) => each.items.length)), errors = sum(found.map((each) => each.errors));
  const sentences = [items ? `${counted(errors, "error")} on ${counted(items, "item")}.` : "No error matches."];
  if (listed.length < items)
    sentences.push(`The page holds the words of ${grouped(listed.length)} of these items, and errors.tsv holds all.`);
  if (searching && found.some(({ language }) => language.lemma.length < language.failed.length))
    sentences.push("A search for a word covers only the items whose words the page holds.");
  return sentences.join(" ");
}

function showItems(languages, choices) {
  const terms = searchTerms(choices.search ?? "", languages);
  const found = languages.map((language) => ({ language, ...language.find(choices, terms) }));
  listed = found.flatMap(({ language, items }) =>
    items.filter((item) => language.hasWords(item)).map((item) => [language, item]));
  const pages = Math.max(1, Math.ceil(listed.length / ITEMS_A_PAGE));
  const page = Math.min(pages, Math.max(1, parseInt(choices.page) || 1));
  const chosen = [choices.wrong, choices.also, choices.right];
  const shown = listed.slice((page - 1) * ITEMS_A_PAGE, page * ITEMS_A_PAGE);
  byId("item-list").replaceChildren(...shown.map(([language, item]) => itemCard(language, item, chosen)));
  byId("count").textContent = countInWords(found, terms.length > 0);
  byId("pages").hidden = pages === 1;
  byId("page").textContent = `Page ${grouped(page)} of ${grouped(pages)}`;
  for (const [id, to] of [["previous", page - 1], ["next", page + 1]]) {
    byId(id).dataset.page = to;
    byId(id).disabled = to < 1 || to > pages;
  }
}

// All pages of the list, for a spreadsheet.
function listedRows() {
  const systems = [...report.groupOf.keys()];
  const rows = listed.map(([language, item]) => {
    const answers = language.answers(item);
    const forms = systems.map((system) => answers.find((answer) => answer.systems.includes(system))?.form ?? "");
    return [language.name, language.lemma[item], language.tags(item), language.gold[item], ...forms];
  });
  return [["language", "lemma", "tags", "gold", ...systems], ...rows].map((row) => row.map(asText));
}
