"use strict";
// All text from the test reaches the page through textContent or the canvas, and never as markup.

const byId = id => document.getElementById(id);
const page = JSON.parse(byId("data").textContent);
const findings = page.Findings ?? [];
const rowHeight = 22, laneHeight = 20;
const sorts = { create: "created", update: "updated", delete: "deleted", noop: "no change", refused: "refused", note: "process" };

const actors = new Map(); // the checkbox of each author
let shown = [];           // the rows that pass the filters
let chosen = null;        // the row in the side panel
let following = "";       // the one object whose rows are shown

function add(parent, tag, className, text) {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text ?? "";
  return element;
}

const shortName = author => author.replace(/^system:serviceaccount:[^:]*:/, "");

function passesKind(row) {
  const isRoutine = ["read", "lease", "event"].includes(row.Sort) && !row.Fault;
  return (!isRoutine || byId(row.Sort).checked) && (!row.BuiltIn || byId("builtIn").checked);
}

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const found = page.Rows.filter(row => passesKind(row) && (!following || row.Key === following) && words.every(word => searchText(row).includes(word)));
  shown = found.filter(row => actors.get(row.Author).checked);
  byId("count").textContent = `${shown.length} of ${page.Rows.length} records` + (page.Dropped ? `; ${page.Dropped} more were dropped` : "");
  byId("following").hidden = !following;
  byId("following").textContent = `× only ${following}`;
  byId("next").disabled = !shown.some(row => row.Sort === "refused");
  byId("rows").style.height = `${shown.length * rowHeight}px`;
  const withLane = new Set(found.map(row => row.Author));
  for (const [author, box] of actors) box.parentElement.style.display = withLane.has(author) ? "" : "none";
  reveal();
}

function searchText(row) {
  row.text ??= [row.Author, row.Verb, row.Object, row.Outcome, row.Error, ...(row.Diff ?? []).flatMap(Object.values)].join(" ").toLowerCase();
  return row.text;
}

// drawRows makes elements only for the rows that are in view.
function drawRows() {
  const rows = byId("rows"), [first, end] = rowsInView();
  rows.replaceChildren();
  if (shown.length === 0) add(rows, "p", "", "No record passes the filters.");
  for (let i = first; i < end; i++) {
    const row = shown[i], newTime = row.Time !== shown[i - 1]?.Time;
    const line = add(rows, "div", `row ${row.Sort}`);
    line.classList.toggle("builtIn", !!row.BuiltIn);
    line.classList.toggle("guilty", findings.some(f => f.Number === row.Number));
    line.role = "option";
    line.ariaSelected = row === chosen;
    line.style.top = `${i * rowHeight}px`;
    line.onclick = () => choose(row);
    add(line, "span", "time", newTime || i === first ? row.Time : "");
    add(line, "span", "author", shortName(row.Author));
    if (row.Verb) {
      add(line, "span", "verb", row.Verb);
      add(line, "span", "object", row.Object);
    }
    add(line, "span", "outcome", row.Outcome);
  }
}

function rowsInView() {
  const list = byId("list");
  return [Math.floor(list.scrollTop / rowHeight), Math.min(shown.length, Math.ceil((list.scrollTop + list.clientHeight) / rowHeight))];
}

const lanes = () => [...actors.keys()].filter(author => actors.get(author).parentElement.style.display !== "none");

// The lanes run in the order of the records, not in proportion to time: under a virtual clock most things happen at one instant.
const stepWidth = () => Math.min(28, byId("marks").clientWidth / Math.max(1, shown.length));

function drawLanes() {
  const canvas = byId("marks"), authors = lanes(), height = (authors.length + 1) * laneHeight;
  canvas.style.height = `${height}px`;
  const width = canvas.clientWidth, step = stepWidth(), pen = canvas.getContext("2d");
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  const fill = (color, ...box) => { pen.fillStyle = color; pen.fillRect(...box); };

  const [first, end] = rowsInView(), faint = colorOf("", "--faint"), rule = colorOf("", "--rule");
  fill(colorOf("", "--band"), first * step, 0, Math.max(2, (end - first) * step), height);
  authors.forEach((_, lane) => fill(rule, 0, (lane + 1.5) * laneHeight, width, 1));
  pen.font = "11px system-ui, sans-serif";
  let free = 0;
  shown.forEach((row, i) => {
    if (i * step >= free && row.Time !== shown[i - 1]?.Time) {
      fill(rule, i * step, 0, 1, height);
      pen.fillStyle = faint;
      pen.fillText(row.Time, i * step + 4, 14);
      free = i * step + pen.measureText(row.Time).width + 10;
    }
  });
  if (shown.includes(chosen)) fill(colorOf("", "--text"), (shown.indexOf(chosen) + 0.5) * step - 0.5, laneHeight - 3, 1, height);

  // Where marks overlap, those that matter most are drawn last.
  const size = Math.max(2, Math.min(10, step - 2)), laneOf = new Map(authors.map((author, lane) => [author, lane + 1]));
  for (const sort of ["read", "lease", "event", "noop", "update", "create", "delete", "note", "waiting", "refused"]) {
    const color = colorOf(sort, "--sort"), inset = ["read", "lease", "event"].includes(sort) ? 7 : 4;
    shown.forEach((row, i) => {
      if (row.Sort === sort) fill(color, (i + 0.5) * step - size / 2, laneOf.get(row.Author) * laneHeight + inset, size, laneHeight - 2 * inset);
    });
  }
}

function colorOf(className, variable) {
  const probe = add(document.body, "span", className);
  probe.style.color = `var(${variable})`;
  const color = getComputedStyle(probe).color;
  probe.remove();
  return color;
}

// rowAt returns the row of the lane under the pointer that lies nearest to it.
function rowAt(event) {
  const author = lanes()[Math.floor(event.offsetY / laneHeight) - 1], place = event.offsetX / stepWidth() - 0.5;
  let nearest = -1;
  shown.forEach((row, i) => {
    if ((author === undefined || row.Author === author) && (nearest < 0 || Math.abs(i - place) < Math.abs(nearest - place))) nearest = i;
  });
  return shown[nearest];
}

function drawDetail() {
  const detail = byId("detail"), row = chosen;
  detail.replaceChildren();
  if (!row) {
    add(detail, "p", "", "Choose a record in a lane or in the list. The arrow keys move on.");
    return;
  }
  add(detail, "h2", "", row.Verb ? `${row.Verb} ${row.Object}` : row.Outcome);
  add(detail, "p", "", [`by ${row.Author} at ${row.Time}`, row.Code && `status ${row.Code}`, row.Fault && "a fault acted on it"].filter(Boolean).join(", "));
  if (row.Key && !following) add(detail, "button", "", "Show only this object").onclick = () => follow(row.Key);
  if (row.Error) {
    add(detail, "h3", "", "Error");
    add(detail, "pre", "error", row.Error);
  }
  if (row.Diff) add(detail, "h3", "", "Changes");
  for (const difference of row.Diff ?? []) {
    add(detail, "pre", "path", difference.Path);
    if (difference.Before) add(detail, "pre", "before", `− ${difference.Before}`);
    if (difference.After) add(detail, "pre", "after", `+ ${difference.After}`);
  }
  if (row.DifferencesLeftOut) add(detail, "p", "", `and ${row.DifferencesLeftOut} more`);
  if (row.YAML) {
    add(detail, "h3", "", "Object");
    add(detail, "pre", "yaml", row.YAML);
  }
  detail.scrollTop = 0;
}

function follow(key) {
  following = key;
  filter();
  drawDetail();
}

function choose(row) {
  chosen = row ?? chosen;
  drawDetail();
  reveal();
}

// reveal scrolls to the chosen row, and draws the list and the lanes.
function reveal() {
  drawLanes(); // their height decides that of the list
  const list = byId("list"), top = shown.indexOf(chosen) * rowHeight;
  if (top >= 0 && (top < list.scrollTop || top + rowHeight > list.scrollTop + list.clientHeight)) list.scrollTop = top - Math.floor(list.clientHeight / rowHeight / 2) * rowHeight;
  draw();
}

function draw() {
  drawRows();
  drawLanes();
}

// chooseFinding shows the record of a failure, or the latest before it that the filters let through.
function chooseFinding(finding) {
  choose(shown.findLast(row => row.Number > 0 && row.Number <= finding.Number));
}

document.title = byId("title").textContent = page.Title;
for (const [sort, text] of Object.entries(sorts)) add(byId("legend"), "span", sort, text);
for (const finding of findings) add(byId("findings"), "button", "", finding.Text).onclick = () => chooseFinding(finding);
for (const row of [...page.Rows.filter(row => !row.BuiltIn), ...page.Rows]) {
  if (actors.has(row.Author)) continue;
  const label = add(byId("actors"), "label", row.BuiltIn ? "builtIn" : ""), box = add(label, "input", "");
  Object.assign(box, { type: "checkbox", checked: true });
  label.append(shortName(row.Author));
  label.title = row.Author;
  actors.set(row.Author, box);
}

document.addEventListener("input", filter);
addEventListener("resize", draw);
matchMedia("(prefers-color-scheme: dark)").onchange = draw;
byId("list").onscroll = draw;
byId("following").onclick = () => follow("");
byId("marks").onclick = event => choose(rowAt(event));
byId("marks").onmousemove = event => {
  const row = rowAt(event);
  event.target.title = row ? [row.Time, row.Verb, row.Object, row.Outcome].filter(Boolean).join("  ") : "";
};
byId("next").onclick = () => {
  const after = shown.indexOf(chosen), refused = row => row.Sort === "refused";
  choose(shown.find((row, i) => i > after && refused(row)) ?? shown.find(refused));
};
document.onkeydown = event => {
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (move) {
    event.preventDefault();
    choose(shown[shown.indexOf(chosen) + move]);
  }
};

filter();
if (findings.length > 0) chooseFinding(findings[0]);
else choose(shown.find(row => row.Sort === "refused"));
