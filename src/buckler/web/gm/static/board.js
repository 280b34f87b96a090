// The table itself: which fight, at which revision, with what attack being put together.

import { edited } from "/static/shared/edits.js";
import { clearOutdatedProblems } from "/static/shared/forms.js";
import { morph, parse } from "/static/shared/morph.js";
import { enqueue } from "/static/shared/queue.js";
import { ask, Silence, TRY_AGAIN_MS } from "/static/shared/server.js";
import { discard, keepingSameDice } from "/static/shared/typed_dice.js";

export const board = document.getElementById("board");
export const fightPath = `/fights/${board.dataset.fight}`;
export const revision = () => +board.dataset.revision;

const ROLES = ["attacker", "defender"];
const whoseTurn = () => board.querySelector(".combatant[aria-current]");
const attackForm = () => board.querySelector("[data-aiming]");
const declaredAim = () => attackForm()?.dataset.aiming ?? "";

let aim = declaredAim(); // who attacks whom, and at what moment of the fight
let drawnFor = "";
let switching = false;

// The aim, with whatever has been changed in the attack's form. Dice alter no odds.
export function query() {
  const changes = attackForm() ? edited(attackForm()) : [];
  const fields = changes.filter(([, value]) => !Array.isArray(value));
  return aim && `${aim}&${new URLSearchParams(fields)}`;
}

export const isDrawnFor = (asked) => asked === drawnFor && !board.hasAttribute("data-stale");

export async function redraw(newAim, options) {
  const before = whoseTurn();
  if (newAim !== undefined) {
    aim = newAim;
    if (attackForm()) discard(attackForm());
  }
  // The form may change while its answer is on the way, or lose a choice that is gone.
  do await draw(query(), options);
  while (query() !== drawnFor);
  if (whoseTurn() !== before) showTurn();
  dispatchEvent(new Event("redrawn"));
}

// Show news that nobody is waiting for, such as advice. `show` is given the function that draws.
// While the server is silent the news waits outside the queue, so that keys and clicks still work.
export function showNews(show = (drawNews) => drawNews()) {
  enqueue(async () => {
    try {
      await show(() => redraw(undefined, { once: true }));
    } catch (error) {
      if (!(error instanceof Silence)) throw error;
      setTimeout(showNews, TRY_AGAIN_MS, show);
    }
  });
}

// Between an attack and a maneuver against the same defender, the orders and dice stay.
export function switchAim(newAim) {
  const pair = (text) => ROLES.map((role) => new URLSearchParams(text).get(role));
  if (JSON.stringify(pair(aim)) !== JSON.stringify(pair(newAim))) return redraw(newAim);
  [aim, switching] = [newAim, true];
  return redraw();
}

// Odds that the server has not confirmed are hidden.
addEventListener("stalled", () => {
  if (query() !== drawnFor) board.toggleAttribute("data-stale", true);
});

async function draw(asked, options) {
  const html = await ask(`${fightPath}?${asked}`, options).catch((refusal) => {
    if (!(refusal instanceof Silence)) board.toggleAttribute("data-stale", true);
    throw refusal;
  });
  const page = parse(html);
  const [form, fresh, seen] = [attackForm(), page.querySelector("[data-aiming]"), revision()];
  const update = () => morph(board, page.getElementById("board"));
  if (switching && form && fresh) {
    form.id = fresh.id; // so that it stays in the page, with what was entered
    keepingSameDice(form, update);
  } else update();
  switching = false;
  document.title = page.title;
  if (revision() !== seen) clearOutdatedProblems();
  if (!board.hasAttribute("data-aimed")) aim = declaredAim();
  drawnFor = aim && asked;
}

// Only where the order scrolls by itself. On a phone this would move the whole page.
export function showTurn() {
  if (getComputedStyle(board.querySelector(".order")).overflowY !== "auto") return;
  whoseTurn()?.scrollIntoView({ block: "nearest" });
  board.querySelector(".token[data-current]")?.scrollIntoView({ block: "nearest" });
}

// Put the cursor where Enter does the likeliest thing.
export function focusCenter() {
  const center = board.querySelector("#center");
  (center.querySelector("[data-focus]") ?? center).focus({ preventScroll: true });
}

// Put it where Enter does nothing, until it is pressed again.
export const restFocus = () => board.querySelector("#center").focus({ preventScroll: true });
