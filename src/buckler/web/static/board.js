// The table itself: which fight, at which revision, with what attack being put together.

import { edited, forget } from "./edits.js";
import { morph, parse } from "./morph.js";
import { ask, toast } from "./server.js";

export const board = document.getElementById("board");
export const fightPath = `/fights/${board.dataset.fight}`;
export const revision = () => +board.dataset.revision;

const whoseTurn = () => board.querySelector(".combatant[aria-current]");
const attackForm = () => board.querySelector("[data-aiming]");
const declaredAim = () => attackForm()?.dataset.aiming ?? "";

let aim = declaredAim(); // who attacks whom, and at what moment of the fight
let drawnFor = "";

// The aim, with whatever has been changed in the attack's form. Dice alter no odds.
export function query() {
  const changes = attackForm() ? edited(attackForm()) : [];
  const fields = changes.filter(([, value]) => !Array.isArray(value));
  return aim && `${aim}&${new URLSearchParams(fields)}`;
}

export const isDrawnFor = (asked) => asked === drawnFor && !board.hasAttribute("data-stale");

export async function redraw(newAim) {
  const before = whoseTurn();
  if (newAim !== undefined) {
    aim = newAim;
    if (attackForm()) forget(attackForm());
  }
  // The form may change while its answer is on the way, or lose a choice that is gone.
  do await draw(query());
  while (query() !== drawnFor);
  if (whoseTurn() !== before) showTurn();
  dispatchEvent(new Event("redrawn"));
}

async function draw(asked) {
  const html = await ask(`${fightPath}?${asked}`).catch((refusal) => {
    board.toggleAttribute("data-stale", true);
    throw refusal;
  });
  const page = parse(html);
  const typed = attackForm() ? edited(attackForm()).map(([, value]) => value) : [];
  const faces = typed.filter(Array.isArray).flat().filter(Boolean).join(" ");
  morph(board, page.getElementById("board"));
  document.title = page.title;
  if (!board.hasAttribute("data-aimed")) {
    if (aim && faces) toast(`The fight has moved on, so your dice (${faces}) were not used.`);
    aim = declaredAim();
  }
  drawnFor = aim && asked;
}

// Only where the order scrolls by itself. On a phone this would move the whole page.
export function showTurn() {
  if (getComputedStyle(board.querySelector(".order")).overflowY !== "auto") return;
  whoseTurn()?.scrollIntoView({ block: "nearest" });
}

// Put the cursor where Enter does the likeliest thing.
export function focusCenter() {
  const center = board.querySelector("#center");
  (center.querySelector("[data-focus]") ?? center).focus({ preventScroll: true });
}

// Put it where Enter does nothing, until it is pressed again.
export const restFocus = () => board.querySelector("#center").focus({ preventScroll: true });
