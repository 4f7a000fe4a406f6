// Builds elements and words figures. Whatever comes from the cluster becomes a text node.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const cell = (className, ...children) => element("td", { className }, ...children);

export const statusCell = (status) => cell(`status ${status}`, status);

export const workerCell = (address, id) => cell("", address, element("small", {}, id));

export function fullnessCell(part, whole) {
  if (part == null || whole == null) return cell("", "–");
  const bar = element("progress", { max: whole || 1, value: whole ? part : 1, ariaHidden: "true" });
  return cell("", bar, `${size(part)} of ${size(whole)}`);
}

export function fillTable(id, rows) {
  byId(id).tBodies[0].replaceChildren(...rows.map((cells) => element("tr", {}, ...cells)));
}

// A screen reader announces a live region each time that it is written.
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

const UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];

export function size(bytes) {
  if (bytes == null) return "–";
  const power = Math.floor(Math.log2(Math.max(bytes, 1)) / 10);
  return `${Number((bytes / 1024 ** power).toFixed(power ? 1 : 0))} ${UNITS[power]}`;
}

export const speed = (bytes) => (bytes == null ? "–" : `${size(bytes)}/s`);

export const perSecond = (count) => (count == null ? "–" : `${count.toFixed(count > 0 && count < 10 ? 1 : 0)}/s`);

export function percent(share) {
  if (!Number.isFinite(share)) return "–";
  return `${(100 * share).toFixed(share > 0 && share < 0.005 ? 3 : 1)}%`;
}

export const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const sum = (items, value) => items.reduce((total, item) => total + (value(item) ?? 0), 0);
