// Odds and advice on a seat's page, which has places for them only once they are turned on.

import { read } from "./forms.js";
import { ask } from "./server.js";

const asking = {};

async function fill(place, path) {
  const box = document.querySelector(place);
  asking[place]?.abort();
  if (!box) return;
  const { signal } = (asking[place] = new AbortController());
  box.textContent = "";
  const text = await ask(location.pathname + path(box), { signal }).catch((error) => error.message);
  if (!signal.aborted) box.textContent = text;
}

function aim(box) {
  const { defender, orders } = read(box.closest("form"));
  return new URLSearchParams({ ...orders, defender });
}

const showOdds = () => fill("[data-odds]", (box) => `/hints?${aim(box)}`);

addEventListener("input", showOdds);
addEventListener("redrawn", showOdds);
showOdds();
