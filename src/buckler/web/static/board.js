// The table itself: which fight, at which revision, with what attack being put together.

import { morph, parse } from "./morph.js";
import { ask } from "./server.js";

export const board = document.getElementById("board");
export const fightPath = `/fights/${board.dataset.fight}`;
export const revision = () => +board.dataset.revision;

let aim = "";

export async function redraw(newAim = aim) {
  const turn = () => board.querySelector(".seat[aria-current]");
  const before = turn();
  const page = parse(await ask(`${fightPath}?${newAim}`));
  aim = newAim;
  morph(board, page.getElementById("board"));
  document.title = page.title;
  for (const radio of board.querySelectorAll("[name=defense]")) radio.checked = radio.defaultChecked;
  const order = board.querySelector(".order");
  // Where the order scrolls by itself, follow the turn. On a phone that would move the whole page.
  if (turn() !== before && getComputedStyle(order).overflowY === "auto") {
    turn()?.scrollIntoView({ block: "nearest" });
  }
  dispatchEvent(new Event("redrawn"));
}

// Put the cursor where Enter does the likeliest thing.
export function focusStage() {
  const stage = board.querySelector("#stage");
  (stage.querySelector("[data-focus]") ?? stage).focus({ preventScroll: true });
}
