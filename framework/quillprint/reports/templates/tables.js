"use strict";

// Tables sort by any column. A long one shows its first rows, and can be searched.
const MORE_ROWS = 200;
const collator = new Intl.Collator(undefined, { numeric: true });

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function onActivate(target, action) {
  target.addEventListener("click", action);
  target.addEventListener("keydown", (event) => event.key === "Enter" && action(event));
}

// A search ignores case, accents and the dots on ё. Unicode does not take these letters apart.
const PLAIN = { ł: "l", ø: "o", đ: "d", ı: "i", ß: "ss" };

function folded(text) {
  return text.trim().toLowerCase().normalize("NFKD").replace(/\p{Diacritic}/gu, "")
    .replace(/[łøđıß]/g, (letter) => PLAIN[letter]).replace(/\s+/g, " ");
}

function sortRows(table, head) {
  const numeric = head.classList.contains("number");
  const before = head.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : numeric;
  for (const other of head.parentNode.cells) other.removeAttribute("aria-sort");
  head.setAttribute("aria-sort", descending ? "descending" : "ascending");
  const body = table.tBodies[0];
  const keyed = Array.from(body.rows, (row) => {
    const cell = row.cells[head.cellIndex];
    return [numeric ? Number(cell.dataset.value) : cell.textContent, row];
  });
  const sign = descending ? -1 : 1;
  // Cells without a number come last either way.
  keyed.sort(([a], [b]) =>
    numeric ? isNaN(a) - isNaN(b) || sign * (a - b) || 0 : sign * collator.compare(a, b));
  body.replaceChildren();
  for (const [, row] of keyed) body.append(row);
}

function addPaging(table) {
  const rows = () => Array.from(table.tBodies[0].rows);
  let limit = rows().findIndex((row) => row.hidden);
  if (limit < 0) return () => {};
  const search = element("input", { type: "search", placeholder: "Search", ariaLabel: "Search" });
  const more = element("button", {}, "Show more");
  const count = element("span");
  const refresh = () => {
    const wanted = folded(search.value);
    const matches = (cell) => folded(cell.textContent).includes(wanted);
    let found = 0;
    for (const row of rows()) {
      row.filteredOut = wanted !== "" && !Array.from(row.cells).some(matches);
      const hidden = row.filteredOut || ++found > limit;
      if (row.hidden !== hidden) row.hidden = hidden;
    }
    count.textContent = `${Math.min(found, limit)} of ${found.toLocaleString("en")} rows`;
    more.hidden = found <= limit;
  };
  search.addEventListener("input", refresh);
  more.addEventListener("click", () => { limit += MORE_ROWS; refresh(); });
  table.reveal = (row) => {
    limit = Math.max(limit, rows().filter((other) => !other.filteredOut).indexOf(row) + 1);
    refresh();
  };
  // Paper gets a short table whole, and of a long one what is on show.
  if (rows().length <= MORE_ROWS) {
    addEventListener("beforeprint", () => { limit += MORE_ROWS; refresh(); });
    addEventListener("afterprint", () => { limit -= MORE_ROWS; refresh(); });
  }
  table.parentNode.before(element("p", { className: "controls" }, search, count));
  table.parentNode.after(element("p", { className: "controls" }, more));
  refresh();
  return refresh;
}

for (const table of document.querySelectorAll("table")) {
  const refresh = addPaging(table);
  for (const head of table.tHead.rows[0].cells) {
    head.tabIndex = 0;
    onActivate(head, () => { sortRows(table, head); refresh(); });
  }
}
