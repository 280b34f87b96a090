// Advice arrives after the cards, and again as it sharpens. The server draws it.

import { board, fightPath, revision, showNews } from "./board.js";
import { edited, touch } from "/static/shared/edits.js";
import { ask, TRY_AGAIN_MS } from "/static/shared/server.js";

const BUSY = 429;
const REACTION_MS = 300; // nobody sees a change and acts on it sooner than this

const defenses = () => [...board.querySelectorAll("[name=defense]")];
const selected = () => defenses().find((radio) => radio.checked);

let waiting = {};
let moved = {};
let overtaken;

async function awaitAdvice() {
  const query = board.dataset.advised;
  if (query === waiting.query) return;
  waiting.stop?.abort();
  const mine = (waiting = { query, stop: new AbortController() });
  while (waiting === mine) {
    try {
      const url = `${fightPath}/advised?${query}`;
      const { news, more } = await ask(url, { signal: mine.stop.signal });
      if (news) return showNews((redraw) => waiting === mine && show(redraw));
      if (!more) return;
    } catch ({ status }) {
      if (status !== BUSY) return;
      await new Promise((resolve) => setTimeout(resolve, TRY_AGAIN_MS));
    }
  }
}

async function show(redraw) {
  const before = selected();
  const hadFocus = before === document.activeElement;
  // Dice that are being typed are for the defense on show.
  if (before?.form.querySelector("[data-face]:is(:focus, :not(:placeholder-shown))")) touch(before);
  delete waiting.query; // so that the drawing starts the wait for sharper advice
  const [cards, seen] = [board.querySelector("[data-aiming]"), revision()];
  await redraw();
  if (revision() !== seen) await overtaken(cards);
  if (!before?.isConnected || selected() === before) return;
  if (edited(cards).some(([name]) => name === "defense")) return;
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

// Drawing advice may show a change from elsewhere first, which `onOvertaken` is then told of.
export function followAdvice(onOvertaken) {
  overtaken = onOvertaken;
  addEventListener("redrawn", awaitAdvice);
  awaitAdvice();
}
