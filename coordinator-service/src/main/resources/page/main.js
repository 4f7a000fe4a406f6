// Asks the coordinator again and again, and shows what it says.

import { NeedsToken, get, hasToken, setToken } from "./api.js";
import { showJobs } from "./jobs.js";
import "./locate.js";
import { showOverview } from "./overview.js";
import { byId, setText } from "./parts.js";
import { showWorkers } from "./workers.js";

const PAUSE_MILLIS = 2000;
const main = document.querySelector("main");
let lastTraffic = {};

// By the worker's own clock. There are none until it has answered twice since its start.
function rates(before, now) {
  const seconds = (now?.uptimeMillis - before?.uptimeMillis) / 1000;
  if (!(seconds > 0) || now.readBytes < before.readBytes) return {};
  const rate = (name) => (now[name] - before[name]) / seconds;
  return { readRate: rate("readBytes"), hitRate: rate("hitBytes"), fallbackRate: rate("fallbacks") };
}

async function update() {
  const [ring, registered, traffic, jobs] = await Promise.all(["ring", "workers", "traffic", "jobs"].map(get));
  // A worker whose lease has ended is outside a dynamic ring, but still registered.
  const byUuid = new Map([...registered.workers, ...ring.workers].map((worker) => [worker.id, worker]));
  const workers = [...byUuid.values()].map((worker) => ({
    ...worker,
    ...rates(lastTraffic[worker.id], traffic.workers[worker.id]),
    address: `${worker.host.includes(":") ? `[${worker.host}]` : worker.host}:${worker.dataPort}`,
  }));
  lastTraffic = traffic.workers;
  showOverview(ring, workers);
  showWorkers(workers);
  showJobs(jobs.jobs);
  setText("updated", `Updated at ${new Date().toLocaleTimeString()}`);
  main.hidden = false;
}

function showTrouble(words) {
  setText("trouble", words);
  byId("trouble").hidden = !words;
  main.classList.toggle("stale", Boolean(words));
}

async function askForToken(error) {
  showTrouble(hasToken() ? error.message : "");
  main.hidden = true;
  byId("sign-in").hidden = false;
  byId("token").select();
  await new Promise((submitted) => {
    byId("sign-in").onsubmit = (event) => {
      event.preventDefault();
      submitted();
    };
  });
  setToken(byId("token").value.trim());
  byId("sign-in").hidden = true;
}

while (true) {
  const began = performance.now();
  try {
    await update();
    showTrouble("");
  } catch (error) {
    if (error instanceof NeedsToken) {
      await askForToken(error);
      continue;
    }
    showTrouble(`${error.message} Trying again.`);
  }
  // An update calls every worker, so a large cluster is asked less often, and a hidden tab asks nothing.
  await new Promise((wake) => setTimeout(wake, Math.max(PAUSE_MILLIS, 2 * (performance.now() - began))));
  if (document.hidden) await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
}
