"use strict";
// What any page can do with its figures: sort, copy, download and print them.
// Users' words reach a page only as text nodes, never as markup.

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const byId = (id) => document.getElementById(id);
const grouped = (number) => number.toLocaleString("en");
const sum = (values) => values.reduce((total, value) => total + value, 0);

function cellText(cell) {
  const shown = [...cell.childNodes].filter((node) => node.nodeName !== "SMALL");
  return shown.map((node) => node.textContent).join("");
}

// Sorting

const collator = new Intl.Collator("en", { numeric: true });

const firstOrder = new WeakMap();

// By a column, "ascending" or "descending", with blank cells last. Without a column, in the table's first order.
function sortTable(table, column, direction) {
  const body = table?.tBodies[0], title = table?.tHead.rows[0].cells[column];
  if (!body || (title ? title.getAttribute("aria-sort") === direction : !table.querySelector("[aria-sort]"))) return;
  if (!firstOrder.has(body)) firstOrder.set(body, [...body.rows]);
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  if (!title) return body.append(...firstOrder.get(body));
  title.setAttribute("aria-sort", direction);
  const keys = firstOrder.get(body).map((row) => {
    const text = cellText(row.cells[column]);
    return { row, text, value: parseFloat(text.replace(/,(?=\d)|^[[<≥ ]+/g, "")) };
  });
  const numeric = title.classList.contains("number"), sign = direction === "ascending" ? 1 : -1;
  const blank = (key) => (numeric ? Number.isNaN(key.value) : !key.text);
  const order = (a, b) => (numeric ? a.value - b.value : collator.compare(a.text, b.text));
  body.append(...keys.sort((a, b) => blank(a) - blank(b) || sign * order(a, b) || 0).map((key) => key.row));
}

function makeSortable(table) {
  for (const title of table.tHead.rows[0].cells) {
    const onclick = () => {
      const was = title.getAttribute("aria-sort") ?? (title.classList.contains("number") ? "ascending" : "descending");
      const detail = { column: title.cellIndex, direction: was === "ascending" ? "descending" : "ascending" };
      sortTable(table, detail.column, detail.direction);
      title.dispatchEvent(new CustomEvent("sorted", { bubbles: true, detail }));
    };
    title.append(element("button", { title: "Sort", onclick }, ...title.childNodes));
  }
}

// Copying and downloading

// A spreadsheet would run =1+1, and take -da for a formula too.
const asText = (text) => (/^[=+\-@\t\r]/.test(text) ? `'${text}` : text);

function delimited(rows, separator) {
  const quoted = (text) => (/["\n\r]/.test(text) || text.includes(separator) ? `"${text.replaceAll('"', '""')}"` : text);
  return rows.map((row) => row.map(quoted).join(separator) + "\n").join("");
}

function rowsOf(table) {
  const field = (cell) =>
    cell.matches("td.number") ? cellText(cell).replace(/(\d),(?=\d)/g, "$1").replace(/^\+/, "") : asText(cellText(cell));
  return [...table.rows].map((row) => [...row.cells].map(field));
}

function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function asPng(svg) {
  const image = element("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = element("canvas", { width: 3 * image.width, height: 3 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

// `rows` gives a table's cells, and by default reads those that the figure shows.
function addTools(figure, rows = () => rowsOf(figure.querySelector("table"))) {
  const name = figure.dataset.name, copies = {}, downloads = {};
  if (figure.classList.contains("table")) {
    copies.Cells = () => navigator.clipboard.writeText(delimited(rows(), "\t"));
    downloads.CSV = () => download(`${name}.csv`, "\ufeff" + delimited(rows(), ","));
  }
  for (const { content, dataset, className } of figure.querySelectorAll("template")) {
    const text = content.textContent;
    if (className === "picture") {
      copies.Picture = () => navigator.clipboard.write([new ClipboardItem({ "image/png": asPng(text) })]);
      downloads.SVG = () => download(`${name}.svg`, text);
      downloads.PNG = async () => download(`${name}.png`, await asPng(text));
    } else {
      copies[dataset.title] = () => navigator.clipboard.writeText(text);
      downloads[dataset.title] = () => download(name + dataset.suffix, text);
    }
  }
  const status = element("span", { role: "status" });
  const button = (verb, done, [title, action]) =>
    element("button", {
      ariaLabel: `${verb} ${title}`,
      async onclick() {
        try {
          await action();
          status.textContent = done;
        } catch {
          status.textContent = `The browser refused to ${verb.toLowerCase()} this.`;
        }
        setTimeout(() => status.replaceChildren(), 4000);
      },
    }, title);
  const group = (verb, done, actions) =>
    element("span", {}, `${verb}: `, ...Object.entries(actions).map((action) => button(verb, done, action)));
  figure.append(element("p", { className: "tools" }, group("Copy", "Copied.", copies), group("Download", "", downloads), status));
}

// Printing

// The width of A4 between its margins, in the larger type of the screen.
const PAPER_WIDTH = (700 * 14) / 11;

// Copies of a table that is too wide for paper, each with the first column and as many others as fit.
function inBlocks(table) {
  table.style.width = "min-content";
  const titles = [...table.rows[0].cells];
  const widths = titles.map((title) => (title.classList.contains("detail") ? 0 : title.offsetWidth));
  table.style.width = "";
  if (table.querySelector("td:first-child small")) widths[0] = Math.max(widths[0], 160);
  const blocks = [[0]];
  for (let column = 1; column < widths.length; column++) {
    const used = sum(blocks.at(-1).map((shown) => widths[shown]));
    if (blocks.at(-1).length > 1 && used + widths[column] > PAPER_WIDTH) blocks.push([0]);
    blocks.at(-1).push(column);
  }
  return blocks.length === 1 ? [] : blocks.map((block) => {
    const copy = Object.assign(table.cloneNode(true), { className: "for-paper" });
    for (const row of copy.rows) row.replaceChildren(...block.map((column) => row.cells[column]));
    return copy;
  });
}

addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details:not([open])");
  for (const details of closed) details.open = true;
  for (const table of document.querySelectorAll(".scroll > table")) table.parentElement.after(...inBlocks(table));
  addEventListener("afterprint", () => {
    for (const details of closed) details.open = false;
    for (const copy of document.querySelectorAll(".for-paper")) copy.remove();
  }, { once: true });
});

for (const figure of document.querySelectorAll("figure[data-name]:not(.live)")) {
  figure.querySelectorAll("table").forEach(makeSortable);
  addTools(figure);
}
