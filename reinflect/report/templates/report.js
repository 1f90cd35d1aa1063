"use strict";
// Starts the sections of the report that follow the reader's choices.

function offerSlices(languages, { slice }) {
  const titles = new Set([...sliceTitles(languages, Infinity), slice].filter(Boolean));
  for (const menu of document.querySelectorAll(".filters [name=slice]"))
    menu.replaceChildren(new Option("all", ""), ...Array.from(titles, (title) => new Option(visible(title), title)));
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

async function start() {
  await unpack(byId("packed").textContent);
  const sections = [
    whenChanged(["language", "slice"], offerSlices),
    whenChanged(["language"], showDetail),
    whenChanged(["a", "b", "language", "slice"], showComparison),
    whenChanged(["wrong", "also", "right", "language", "slice", "kind", "search", "page"], showItems),
  ];
  for (const figure of document.querySelectorAll("figure.live"))
    addTools(figure, figure.id === "listed" ? listedRows : undefined);
  followView((given) => {
    const choices = { ...report.pair, ...given };
    const languages = report.languages.filter(({ name }) => !choices.language || name === choices.language);
    for (const draw of sections) draw(languages, choices);
    for (const control of document.querySelectorAll(".filters [name]"))
      if (control.value !== (choices[control.name] ?? "")) control.value = choices[control.name] ?? "";
  });
  document.body.classList.add("ready");
}

start().catch((error) => {
  byId("count").textContent = `This browser cannot show the items (${error}). Every error is also in errors.tsv.`;
  throw error;
});
