"use strict";

const DOWNLOADS = JSON.parse(document.getElementById("downloads").textContent);
const SEARCH_TERMS = new Map(Object.entries(JSON.parse(document.getElementById("search-terms").textContent)));
const MEDIA_TYPES = { csv: "text/csv", svg: "image/svg+xml", zip: "application/zip" };
const PNG_SCALE = 2;

// A row is a <tr>, or a <tbody> with a check and its SQL.
function listRows(exhibit) {
  return [...exhibit.querySelectorAll(".row")];
}

function listCells(row) {
  return [...(row.cells ?? row.rows[0].cells)];
}

// A cell sorts by the number that it starts with. Cells that have none come last, in either direction.
function parseCell(cell) {
  return parseFloat(cell.textContent.replace(/[,≤<>]/g, "").replace("−", "-"));
}

function sortBy(heading) {
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const rows = listRows(heading.closest("table"));
  const compare = heading.classList.contains("number")
    ? (a, b) => isNaN(parseCell(a)) - isNaN(parseCell(b)) || direction * (parseCell(a) - parseCell(b))
    : (a, b) => direction * a.textContent.localeCompare(b.textContent, "en", { numeric: true });
  rows.sort((a, b) => compare(listCells(a)[heading.cellIndex], listCells(b)[heading.cellIndex]));
  rows[0].parentElement.append(...rows);
}

// Whether `word` is a code that starts with, is the start of, or lies within one of `codes`.
function matchesCode(word, codes) {
  const code = word.toUpperCase().replace(".", "");
  if (!/^[A-Z0-9]{3,}$/.test(code) || !/\d/.test(code)) return false;
  return codes.split(" ").some((entry) => {
    const [low, high = low] = entry.split("~");
    return low && `${code}~` >= low && code <= `${high}~`;
  });
}

function findRows(exhibit, query) {
  const words = query.toLowerCase().split(/\s+/);
  const blockIndex = [...exhibit.querySelectorAll("th")].findIndex((heading) => heading.textContent === "Block");
  return listRows(exhibit).filter((row) => {
    const cells = listCells(row).map((cell) => cell.textContent);
    const [names, codes] = SEARCH_TERMS.get(cells[blockIndex]) ?? ["", ""];
    const text = [...cells, names].join(" ").toLowerCase();
    // A long word matches without its suffix, so that "hypertension" finds "hypertensive".
    return words.every((word) => text.includes(word.replace(/^([a-z]{7,})[a-z]{2}$/, "$1")) || matchesCode(word, codes));
  });
}

function filterRows(input) {
  const exhibit = input.closest(".exhibit");
  const rows = listRows(exhibit);
  const matches = new Set(findRows(exhibit, input.value));
  for (const row of rows) row.hidden = !matches.has(row);
  const output = input.nextElementSibling;
  output.value = `${matches.size} of ${rows.length} rows`;
  const query = input.value.trim();
  exhibit.querySelector(".filter").textContent = query && `Filtered by the search “${query}”: ${output.value}.`;
  output.nextElementSibling.replaceChildren(...(query ? linkOtherMatches(exhibit, query) : []));
}

// A block that is absent from the findings may be among those that could not be estimated.
function linkOtherMatches(exhibit, query) {
  const other = exhibit.id === "table-findings" && document.getElementById("table-not_estimable");
  const matchCount = other ? findRows(other, query).length : 0;
  if (!matchCount) return [];
  const link = Object.assign(document.createElement("a"), { href: `#${other.id}` });
  link.textContent = `${matchCount} more could not be estimated`;
  link.addEventListener("click", () => {
    other.open = true;
    const input = other.querySelector("input");
    if (input) filterRows(Object.assign(input, { value: query }));
  });
  return ["· ", link];
}

async function readFile(path) {
  if (path.endsWith(".png")) return drawPng(await readFile(path.replace(/png$/, "svg")));
  const bytes = Uint8Array.from(atob(DOWNLOADS[path]), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Blob([await new Response(stream).arrayBuffer()], { type: MEDIA_TYPES[path.split(".").pop()] });
}

async function drawPng(svg) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode();
  const size = { width: PNG_SCALE * image.width, height: PNG_SCALE * image.height };
  const canvas = Object.assign(document.createElement("canvas"), size);
  canvas.getContext("2d").drawImage(image, 0, 0, size.width, size.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

// The file comes from the page, so the link works when report.html is sent alone.
async function downloadFile(event) {
  event.preventDefault();
  const link = event.currentTarget;
  const href = URL.createObjectURL(await readFile(link.getAttribute("href")));
  Object.assign(document.createElement("a"), { href, download: link.download }).click();
}

async function copySql(button) {
  const sql = button.nextElementSibling;
  try {
    await navigator.clipboard.writeText(sql.textContent);
    button.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(sql);
    button.textContent = "Selected: press Ctrl+C to copy";
  }
}

function showTooltip(event) {
  const tooltip = document.getElementById("tooltip");
  const mark = event.target.closest('[role="graphics-symbol"][aria-label]');
  tooltip.hidden = !mark;
  if (!mark) return;
  tooltip.textContent = mark.getAttribute("aria-label");
  tooltip.style.left = "0";
  const maxLeft = document.documentElement.clientWidth - tooltip.offsetWidth - 8;
  tooltip.style.left = `${scrollX + Math.max(8, Math.min(event.clientX + 12, maxLeft))}px`;
  tooltip.style.top = `${event.pageY + 16}px`;
}

for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => sortBy(heading));
  heading.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    sortBy(heading);
  });
}
for (const table of document.querySelectorAll(".records table")) {
  const headings = table.tHead.rows[0].cells;
  for (const cell of table.querySelectorAll("td.number")) cell.dataset.label = headings[cell.cellIndex].textContent;
}
for (const input of document.querySelectorAll("input")) input.addEventListener("input", () => filterRows(input));
for (const link of document.querySelectorAll("a[download]")) link.addEventListener("click", downloadFile);
for (const button of document.querySelectorAll(".copy")) button.addEventListener("click", () => copySql(button));
document.addEventListener("pointermove", showTooltip);
document.addEventListener("pointerdown", showTooltip);

const overflowObserver = new ResizeObserver((entries) => {
  requestAnimationFrame(() => {
    for (const { target } of entries) target.classList.toggle("has-overflow", target.scrollWidth > target.clientWidth + 1);
  });
});
for (const element of document.querySelectorAll(".scroll, .panel")) overflowObserver.observe(element);

// A printed page cannot be expanded.
addEventListener("beforeprint", () => {
  const collapsed = document.querySelectorAll(":is(.exhibit:not(.unprinted), .printed):not([open])");
  for (const details of collapsed) details.open = true;
  addEventListener("afterprint", () => collapsed.forEach((details) => (details.open = false)), { once: true });
});
