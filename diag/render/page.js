"use strict";
const byId = id => document.getElementById(id);
const profile = JSON.parse(byId("data").textContent);
const rankCount = profile.ranks.length;

const count = n => n.toLocaleString("en-US");
const percent = (part, whole) => (100 * part / Math.max(whole, 1)).toFixed(1) + "%";
const sum = (list, field) => list.reduce((total, item) => total + item[field], 0);
const most = numbers => numbers.reduce((a, b) => Math.max(a, b), 0);

function scaled(value, step, units) {
  let unit = 0;
  for (; value >= step && unit < units.length - 1; unit++) value /= step;
  return Number(value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0)) + " " + units[unit];
}
const time = nanoseconds => scaled(nanoseconds, 1000, ["ns", "µs", "ms", "s"]);
const size = bytes => scaled(bytes, 1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB"]);

function add(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), {textContent: text, className}));
}

// parts maps a class to its share of the whole.
function stack(parent, parts, whole, dimension) {
  for (const [name, value] of Object.entries(parts)) add(parent, "span", "", name).style[dimension] = percent(value, whole);
}

function addRow(table, cells, parts, whole) {
  const row = add(table, "tr");
  for (const cell of cells) add(row, "td", cell);
  stack(add(add(row, "td", "", "wide"), "div", "", "bar"), parts, whole, "width");
  return row;
}

// Hides all but a table's first rows behind a button.
function shorten(table, shown) {
  const rest = [...table.rows].slice(1 + shown);
  if (rest.length === 0) return;
  for (const row of rest) row.hidden = true;
  const button = add(table.parentNode, "button", `Show ${rest.length} more`);
  button.onclick = () => {
    for (const row of rest) row.hidden = false;
    button.remove();
  };
}

function labelRanks(axis) {
  const few = rankCount <= 16;
  axis.classList.toggle("ends", !few);
  for (const rank of few ? profile.ranks.keys() : [0, rankCount - 1]) add(axis, "span", rank);
}

function drawRanks() {
  const {ranks} = profile, longest = most(ranks.map(r => r.elapsed)), elapsed = sum(ranks, "elapsed");
  byId("command").textContent = profile.command;
  byId("headline").textContent = `${count(rankCount)} ${rankCount === 1 ? "rank" : "ranks"} over ${time(longest)}: ` +
    `${percent(sum(ranks, "mpi"), elapsed)} of their time in MPI, ${percent(sum(ranks, "waiting"), elapsed)} waiting.`;
  const describe = n => ranks[n].elapsed === 0 ? `Rank ${n} sent no profile.` :
    `Rank ${n}: ${time(ranks[n].mpi)} in MPI of ${time(ranks[n].elapsed)}, ${time(ranks[n].waiting)} waiting.`;
  ranks.forEach((r, n) => {
    const column = add(byId("ranks"), "div");
    stack(column, {wait: r.waiting, work: r.mpi - r.waiting, own: r.elapsed - r.mpi}, longest, "height");
    column.onmouseenter = () => byId("rank-note").textContent = describe(n);
  });
  byId("ranks").style.gap = rankCount <= 128 ? "2px" : "0";
  labelRanks(byId("rank-axis"));
  const least = ranks.reduce((best, r, n) => r.waiting < ranks[best].waiting ? n : best, 0);
  byId("rank-note").textContent = (rankCount > 1 ? "Point at a rank for its figures. This one waited least. " : "") + describe(least);
}

function addTotals(table, name, t, longest) {
  return addRow(table, [name, count(t.calls), time(t.time), time(t.waiting), time(t.time / t.calls), t.bytes ? size(t.bytes) : "–"],
    {wait: t.waiting, work: t.time - t.waiting}, longest);
}

function describeCall(cell, call) {
  add(cell, "div", call.function + (call.object ? " on " + call.object : ""));
  add(cell, "div", call.stack.length ? call.stack.join(" ← ") : "elsewhere", "faint");
}

function drawFunctions() {
  for (const f of profile.functions) addTotals(byId("functions"), f.name, f, profile.functions[0].time);
  shorten(byId("functions"), 8);
}

// The first release's data has neither sites nor waits.
function drawSites() {
  const sites = profile.sites ?? [];
  byId("site-section").hidden = sites.length === 0;
  for (const site of sites) describeCall(addTotals(byId("sites"), "", site, sites[0].time).cells[0], site);
  shorten(byId("sites"), 5);
}

function drawWaits() {
  const waits = profile.waits ?? [];
  byId("wait-section").hidden = waits.length === 0;
  for (const wait of waits) {
    const {cells} = addRow(byId("waits"), ["", wait.waiters, wait.late, time(wait.time)], {wait: wait.time}, waits[0].time);
    describeCall(cells[0], wait);
    cells[1].className = cells[2].className = "words";
  }
  shorten(byId("waits"), 3);
}

const shown = layer => [-1, layer].includes(Number(byId("layer").value));
const colour = level => `hsl(${195 + 45 * level} 75% ${82 - 54 * level}%)`;

function drawMap() {
  const cells = new Map(), measure = byId("measure").value, map = byId("map");
  for (const [layer, from, to, messages, bytes] of profile.flows) {
    if (!shown(layer)) continue;
    const cell = cells.get(from * rankCount + to) ?? {from, to, messages: 0, bytes: 0};
    cell.messages += messages;
    cell.bytes += bytes;
    cells.set(from * rankCount + to, cell);
  }
  const values = [...cells.values()].map(cell => Math.max(cell[measure], 1));
  const high = most(values), low = values.reduce((a, b) => Math.min(a, b), high);
  const pitch = rankCount <= 128 ? Math.ceil(1024 / rankCount) : 1, gap = pitch > 1 ? 2 : 0;
  map.width = map.height = rankCount * pitch;
  const pen = map.getContext("2d");
  for (const cell of cells.values()) {
    pen.fillStyle = colour(high > low ? Math.log(Math.max(cell[measure], 1) / low) / Math.log(high / low) : 1);
    pen.fillRect(cell.to * pitch, cell.from * pitch, pitch - gap, pitch - gap);
  }
  const amount = measure === "bytes" ? size : count;
  byId("scale").replaceChildren();
  for (const text of cells.size ? [amount(low), "logarithmic", amount(high)] : ["No such traffic"]) add(byId("scale"), "span", text);
  byId("cell").textContent = "Senders are rows and receivers are columns. Point at a cell for its figures.";
  map.onmousemove = event => {
    const rankAt = (offset, length) => Math.max(0, Math.min(rankCount - 1, Math.floor(offset / length * rankCount)));
    const from = rankAt(event.offsetY, map.clientHeight), to = rankAt(event.offsetX, map.clientWidth), cell = cells.get(from * rankCount + to);
    byId("cell").textContent = `From rank ${from} to rank ${to}: ` + (cell ? `${size(cell.bytes)} in ${count(cell.messages)} messages.` : "nothing.");
  };
}

function drawSizes() {
  const table = byId("sizes"), layers = profile.sizes.filter((_, layer) => shown(layer));
  const counts = layers[0].map((_, bits) => sum(layers, bits));
  table.replaceChildren();
  const head = add(table, "tr");
  for (const title of ["Size", "Messages", ""]) add(head, "th", title);
  for (let bits = counts.findIndex(Boolean); bits >= 0 && bits <= counts.findLastIndex(Boolean); bits++) {
    const label = bits < 2 ? size(bits) : `${size(2 ** (bits - 1))} to under ${size(2 ** bits)}`;
    addRow(table, [label, count(counts[bits])], {work: counts[bits]}, most(counts));
  }
}

function drawTraffic() {
  drawMap();
  drawSizes();
}

drawRanks();
drawWaits();
drawSites();
drawFunctions();
labelRanks(byId("rows"));
labelRanks(byId("columns"));
byId("ramp").style.background = `linear-gradient(to right, ${[0, 0.5, 1].map(colour)})`;
byId("layer").onchange = byId("measure").onchange = drawTraffic;
drawTraffic();
