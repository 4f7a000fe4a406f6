// The table of workers. Those in trouble come first until another order is chosen.

import { byId, cell, element, fillTable, fullnessCell, percent, perSecond, plural, setText, size, speed, statusCell, workerCell } from "./parts.js";

const ROWS_AT_A_TIME = 25;
const URGENCY = ["ONLINE", "DRAINED", "DRAINING", "OFFLINE"];

const figure = (title, value, word) => ({ title, value, className: "number", show: (w) => cell("number", word(value(w))) });

const COLUMNS = [
  { title: "Worker", value: (w) => w.address, show: (w) => workerCell(w.address, w.id) },
  { title: "Status", value: (w) => URGENCY.indexOf(w.status), show: (w) => statusCell(w.status) },
  figure("Share", (w) => w.share, percent),
  figure("Fair share", (w) => w.fairShare, percent),
  { title: "Cached", value: (w) => w.cachedBytes, show: (w) => fullnessCell(w.cachedBytes, w.capacityBytes) },
  figure("Reads", (w) => w.readRate, speed),
  figure("Hit ratio", (w) => (w.readRate ? w.hitRate / w.readRate : null), percent),
  figure("Fallbacks", (w) => w.fallbackRate, perSecond),
  figure("To move", (w) => w.toMoveBytes, size),
];

const names = new Intl.Collator("en", { numeric: true });
let workers = [];
let order = { column: COLUMNS[1], descending: true };
let limit = ROWS_AT_A_TIME;

export function showWorkers(latest) {
  workers = latest;
  render();
}

function compare(a, b) {
  const [x, y] = [a, b].map((worker) => order.column.value(worker) ?? -1);
  const difference = typeof x === "string" ? names.compare(x, y) : x - y;
  return (order.descending ? -difference : difference) || names.compare(a.address, b.address);
}

function render() {
  const wanted = byId("filter").value.trim().toLowerCase();
  const matching = workers.filter((w) => `${w.address} ${w.id} ${w.status}`.toLowerCase().includes(wanted)).sort(compare);
  const shown = matching.slice(0, limit);
  fillTable("workers", shown.map((worker) => COLUMNS.map((column) => column.show(worker))));
  setText("shown", shown.length < workers.length ? `${shown.length} of ${plural(workers.length, "worker")}` : "");
  byId("more").hidden = shown.length === matching.length;
  for (const column of COLUMNS) {
    column.heading.ariaSort = column !== order.column ? null : order.descending ? "descending" : "ascending";
  }
}

// The headings are made once, so that an update never takes the keyboard's focus away.
for (const column of COLUMNS) {
  const onclick = () => {
    order = { column, descending: column === order.column ? !order.descending : column !== COLUMNS[0] };
    render();
  };
  column.heading = element("th", { className: column.className ?? "" }, element("button", { type: "button", onclick }, column.title));
  byId("workers").tHead.rows[0].append(column.heading);
}

byId("filter").oninput = render;
byId("more").onclick = () => {
  limit *= 4;
  render();
};
