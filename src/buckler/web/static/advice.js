// Advice arrives after the cards, and again as it sharpens. The server draws it.

import { board, fightPath, redraw } from "./board.js";
import { touch } from "./edits.js";
import { enqueue } from "./queue.js";
import { ask, TRY_AGAIN_MS } from "./server.js";

const REACTION_MS = 300; // nobody sees a change and acts on it sooner than this

const defenses = () => [...board.querySelectorAll("[name=defense]")];
const selected = () => defenses().find((radio) => radio.checked);

let waiting = {};
let moved = {};

async function awaitAdvice() {
  const query = board.dataset.advised;
  if (query === waiting.query) return;
  waiting.stop?.abort();
  const mine = (waiting = { query, stop: new AbortController() });
  while (waiting === mine) {
    try {
      const { news, more } = await ask(`${fightPath}/advised?${query}`, { signal: mine.stop.signal });
      if (news) return enqueue(() => waiting === mine && show());
      if (!more) return;
    } catch ({ status }) {
      if (status) return;
      await new Promise((resolve) => setTimeout(resolve, TRY_AGAIN_MS));
    }
  }
}

async function show() {
  const before = selected();
  const hadFocus = before === document.activeElement;
  // Dice that are being typed are for the defense on show.
  if (before?.form.querySelector("[data-face]:is(:focus, :not(:placeholder-shown))")) touch(before);
  waiting = {};
  let clicked = false;
  const watch = new AbortController();
  board.addEventListener("input", () => (clicked = true), { signal: watch.signal });
  await redraw().finally(() => watch.abort());
  if (!before?.isConnected || selected() === before || clicked) return;
  moved = { from: before, at: performance.now() };
  if (hadFocus && before === document.activeElement) selected().focus({ preventScroll: true });
}

// An Enter that was already on its way takes the defense that its owner saw.
addEventListener(
  "submit",
  () => {
    if (performance.now() - moved.at < REACTION_MS) moved.from.checked = true;
  },
  { capture: true },
);

board.addEventListener("click", ({ target }) => {
  if (target.matches("[name=defense]")) {
    moved = {};
    // Picking the one that is selected already raises no event, and is a choice all the same.
    target.dispatchEvent(new Event("input", { bubbles: true }));
  }
  const best = target.closest("[data-take-best]")?.dataset.takeBest;
  const radio = defenses().find(({ value }) => value === best);
  radio?.focus();
  radio?.click();
});

addEventListener("redrawn", awaitAdvice);
awaitAdvice();
