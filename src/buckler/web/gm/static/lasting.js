// What lasts longest, where the game master has asked to see it.

import { board, fightPath, revision } from "./board.js";
import { ask, TRY_AGAIN_MS } from "/static/shared/server.js";

const BUSY = 429;
let asked = { url: null };

function paint() {
  const { found, failure } = asked;
  const verdict = board.querySelector("[data-verdict]");
  if (!verdict || !(found || failure)) return;
  verdict.textContent = found?.text ?? failure;
  for (const card of found ? board.querySelectorAll("[data-defense]") : []) {
    card.querySelector("[data-lasts]").textContent = found.values[card.dataset.defense] ?? "";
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
    mine.found = await ask(url, { signal: mine.stop.signal });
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
