// The ring, the verdict, and the cluster's figures.

import { byId, element, percent, perSecond, plural, setText, size, speed, sum } from "./parts.js";

const RADIUS = 80;
const LENGTH = 2 * Math.PI * RADIUS;
const IMBALANCE_LIMIT = 1.1;

export function showOverview(ring, workers) {
  const { mode, provider, virtualNodes, stripeBytes } = ring.settings;
  setText("settings", `${mode} ring · ${provider} · ${plural(virtualNodes, "virtual node")} · ${size(stripeBytes)} stripes`);
  const online = workers.filter((worker) => worker.status === "ONLINE");
  setText("online", `${online.length}/${workers.length}`);
  drawRing(workers.filter((worker) => worker.share > 0));

  const [mood, words] = verdict(ring, workers, online);
  byId("verdict").className = mood;
  setText("verdict", words);

  const read = sum(workers, (worker) => worker.readRate);
  const figures = {
    Reads: speed(read),
    "Hit ratio": percent(sum(workers, (worker) => worker.hitRate) / read),
    Fallbacks: perSecond(sum(workers, (worker) => worker.fallbackRate)),
    Cached: `${size(sum(workers, (worker) => worker.cachedBytes))} of ${size(sum(online, (worker) => worker.capacityBytes))}`,
    Imbalance: ring.imbalance.toFixed(3),
    Handoff: ring.handoff.pendingBytes ? `${size(ring.handoff.pendingBytes)} to move` : "none",
  };
  byId("figures").replaceChildren(
    ...Object.entries(figures).map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value))),
  );
  byId("obstacles").replaceChildren(...ring.handoff.obstacles.slice(0, 3).map((line) => element("li", {}, line)));
}

function verdict(ring, workers, online) {
  const offline = workers.filter((worker) => worker.status === "OFFLINE").length;
  const silent = online.filter((worker) => worker.cachedBytes == null).length;
  if (offline) {
    const cost = ring.offlineShare ? `: ${percent(ring.offlineShare)} of reads go to the UFS` : "";
    return ["bad", `${plural(offline, "worker")} offline${cost}`];
  }
  if (!online.length) return ["bad", "The ring has no workers"];
  if (silent) return ["bad", `No answer from ${plural(silent, "worker")}`];
  if (ring.lostWorkers) return ["warn", `${plural(ring.lostWorkers, "worker")} left without a drain: run ringcache doctor`];
  if (ring.handoff.pendingWorkers) return ["warn", "The ring has changed, and the cache is following it"];
  if (ring.imbalance > IMBALANCE_LIMIT) return ["warn", "The ring is out of balance"];
  return ["good", "The ring is whole and balanced"];
}

// One arc for each member, as long as its share. OFFLINE ones lie together, to show their sum.
function drawRing(members) {
  let start = 0;
  const arcs = members
    .toSorted((a, b) => a.status.localeCompare(b.status))
    .map((worker) => {
      const length = worker.share * LENGTH;
      const gap = members.length > 1 && length > 6 ? 2 : 0;
      const arc = shape("circle", {
        r: RADIUS,
        class: worker.status,
        "stroke-dasharray": `${length - gap} ${LENGTH}`,
        "stroke-dashoffset": -start,
      });
      // Hairlines of two colours would shimmer.
      if (!gap && worker.status !== "OFFLINE") arc.style.stroke = "var(--accent)";
      arc.appendChild(shape("title", {})).textContent = `${worker.address}: ${percent(worker.share)}, ${worker.status}`;
      start += length;
      return arc;
    });
  byId("arcs").replaceChildren(...arcs);
}

function shape(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  return node;
}
