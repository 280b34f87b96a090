// The look-ahead, which arrives after the cards. It marks a defense but never picks one unasked.

import { board, fightPath, revision } from "./board.js";
import { ask, TRY_AGAIN_MS } from "./server.js";

const BUSY = 429;
let asked = { url: null };

function paint() {
  const { advice, failure } = asked;
  const verdict = board.querySelector("[data-verdict]");
  if (!verdict || !(advice || failure)) return;
  verdict.textContent = advice?.text ?? failure;
  for (const card of advice ? board.querySelectorAll("[data-defense]") : []) {
    const { defense } = card.dataset;
    card.querySelector("[data-lasts]").textContent = advice.values[defense] ?? "";
    card.querySelector("[data-badge]").textContent = defense === advice.best ? advice.badge : "";
  }
}

async function lookAhead() {
  const query = board.querySelector("[data-look-ahead]")?.dataset.lookAhead;
  const url = query && `${fightPath}/look-ahead?${query}`;
  if (url === asked.url && revision() === asked.revision) return paint();
  asked.stop?.abort();
  const mine = (asked = { url, revision: revision(), stop: new AbortController() });
  if (!url) return;
  try {
    mine.advice = await ask(url, { signal: mine.stop.signal });
  } catch (refusal) {
    mine.failure = refusal.message;
    if ([0, BUSY].includes(refusal.status)) setTimeout(() => askAgain(mine), TRY_AGAIN_MS);
  }
  paint();
}

function askAgain(failed) {
  if (asked !== failed) return;
  asked.revision = null;
  lookAhead();
}

addEventListener("redrawn", lookAhead);

addEventListener("click", ({ target }) => {
  const button = target.closest("[data-take-best]");
  if (!button) return;
  const best = asked.advice?.best ?? button.dataset.takeBest;
  const radio = [...board.querySelectorAll("[name=defense]")].find(({ value }) => value === best);
  radio.focus();
  radio.click();
});
