// The table itself: which fight, at which revision, with what attack being put together.

import { morph, parse } from "./morph.js";
import { ask } from "./server.js";

export const board = document.getElementById("board");
export const fightPath = `/fights/${board.dataset.fight}`;
export const revision = () => +board.dataset.revision;

let aim = "";

const whoseTurn = () => board.querySelector(".seat[aria-current]");

export async function redraw(newAim = aim) {
  const before = whoseTurn();
  const page = parse(await ask(`${fightPath}?${newAim}`));
  aim = newAim;
  morph(board, page.getElementById("board"));
  document.title = page.title;
  for (const card of board.querySelectorAll("[name=defense]")) card.checked = card.defaultChecked;
  if (whoseTurn() !== before) showTurn();
  dispatchEvent(new Event("redrawn"));
}

// Only where the order scrolls by itself. On a phone this would move the whole page.
export function showTurn() {
  if (getComputedStyle(board.querySelector(".order")).overflowY !== "auto") return;
  whoseTurn()?.scrollIntoView({ block: "nearest" });
}

// Put the cursor where Enter does the likeliest thing.
export function focusStage() {
  const stage = board.querySelector("#stage");
  (stage.querySelector("[data-focus]") ?? stage).focus({ preventScroll: true });
}
