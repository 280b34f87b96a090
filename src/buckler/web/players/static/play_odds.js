// The odds on a seat's page, which has a place for them only once they are turned on.

import { read } from "/static/shared/forms.js";
import { ask } from "/static/shared/server.js";

let asking;

async function showOdds() {
  const box = document.querySelector("[data-odds]");
  asking?.abort();
  if (!box) return;
  const { signal } = (asking = new AbortController());
  const { defender, orders } = read(box.closest("form"));
  box.textContent = "";
  if (!defender) return;
  const url = `${location.pathname}/hints?${new URLSearchParams({ ...orders, defender })}`;
  const text = await ask(url, { signal }).catch((error) => error.message);
  if (!signal.aborted) box.textContent = text;
}

addEventListener("input", showOdds);
addEventListener("redrawn", showOdds);
showOdds();
