// The box that shows where a file's stripes live.

import { get } from "./api.js";
import { byId, cell, fillTable, fullnessCell, plural, setText, size, statusCell, sum, workerCell } from "./parts.js";

let latestQuestion = 0;

byId("locate").onsubmit = async (event) => {
  event.preventDefault();
  const question = ++latestQuestion;
  const answer = await get(`stripes?${new URLSearchParams({ path: byId("path").value })}`).catch((error) => error);
  if (question !== latestQuestion) return;
  const failed = answer instanceof Error;
  byId("located").className = failed ? "bad" : "";
  setText("located", failed ? answer.message : summary(answer));
  const stripes = failed ? [] : answer.stripes;
  byId("stripe-list").hidden = stripes.length === 0;
  fillTable(
    "stripes",
    stripes.map((stripe) => [
      cell("number", size(stripe.offset)),
      workerCell(stripe.address, stripe.workerId),
      statusCell(stripe.status),
      fullnessCell(stripe.cachedBytes, stripe.length),
    ]),
  );
};

function summary(file) {
  const which = file.stripes.length < file.stripeCount ? ` of the first ${plural(file.stripes.length, "stripe")}` : "";
  const cached = size(sum(file.stripes, (stripe) => stripe.cachedBytes));
  const time = new Date().toLocaleTimeString();
  return `${file.path}: ${size(file.size)} in ${plural(file.stripeCount, "stripe")}. At ${time} the owners held ${cached}${which}.`;
}
