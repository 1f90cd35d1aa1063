"use strict";
// The view lives in the URL, as #SECTION?NAME=VALUE&..., so that links, reloading and Back all work.

function currentView() {
  const [, section, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  return { section, choices: Object.fromEntries(new URLSearchParams(query)) };
}

function linkTo(section, choices) {
  const query = new URLSearchParams(Object.entries(choices).filter(([, value]) => value)).toString();
  return `#${section}${query && "?"}${query}`;
}

// Calls `render` with the choices, now and whenever they change.
function followView(render) {
  let typing = false;

  function show() {
    const { choices } = currentView();
    render(choices);
    for (const figure of document.querySelectorAll("figure.table")) {
      const [column, direction] = (choices[`sort-${figure.dataset.name}`] ?? "").split(" ");
      sortTable(figure.querySelector("table"), column ? Number(column) : null, direction);
    }
    for (const link of document.querySelectorAll("a[data-section]")) link.href = linkTo(link.dataset.section, choices);
  }

  function scrollToSection() {
    const section = byId(currentView().section);
    section?.scrollIntoView();
    section?.focus({ preventScroll: true });
  }

  function arrive() {
    typing = false;
    show();
    // An entry of the history has a state once it was seen, and then the browser knows where it was scrolled to.
    if (history.state === null) scrollToSection();
    history.replaceState("seen", "");
  }

  // A change made at `control`, which stays where it is on the screen. A typed word is one step of the history.
  function choose(control, changes) {
    const url = linkTo(control.closest("section").id, { ...currentView().choices, ...changes });
    const top = control.getBoundingClientRect().top;
    history[typing && "search" in changes ? "replaceState" : "pushState"]("seen", "", url);
    typing = "search" in changes;
    show();
    if (control.isConnected) scrollBy(0, control.getBoundingClientRect().top - top);
  }

  addEventListener("hashchange", arrive);
  addEventListener("pageshow", show);
  addEventListener("click", ({ target }) => target.closest("a")?.hash === location.hash && scrollToSection());
  addEventListener("sorted", ({ target, detail }) =>
    choose(target, { [`sort-${target.closest("figure").dataset.name}`]: `${detail.column} ${detail.direction}` }));
  for (const control of document.querySelectorAll(".filters [name]"))
    control.addEventListener(control.matches("select") ? "change" : "input", () =>
      choose(control, { [control.name]: control.value, page: "" }));
  for (const button of document.querySelectorAll("button[data-page]"))
    button.addEventListener("click", () => {
      choose(button, { page: button.dataset.page });
      scrollToSection();
    });
  arrive();
  // After a reload the browser scrolls before these sections have their height.
  if (byId(currentView().section)?.querySelector(".filters")) scrollToSection();
}
