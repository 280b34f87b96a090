// The game master's page: clicks and forms become actions, and the server draws what follows.

import "./advice.js";
import "./keys.js";
import { board, fightPath, isDrawnFor, query, redraw, revision } from "./board.js";
import { focusCenter, restFocus, showTurn } from "./board.js";
import { dialog, openDialog, redrawDialog } from "./dialog.js";
import { edited, forget } from "./edits.js";
import { clearProblems, read, showRefusal } from "./forms.js";
import { openFight } from "./new_fight.js";
import { enqueue, isBusy } from "./queue.js";
import { addSeat } from "./seats.js";
import { ask, download, follow, newKey, Refusal } from "./server.js";
import { speak, toast, TRY_AGAIN_MS } from "./server.js";

const isConnected = () => !document.getElementById("offline").textContent;
const STALE = 409;
const ATTACKING = ["attack", "maneuver", "declare", "defend", "roll", "choose"];
const ENDS_THE_AIM = [...ATTACKING, "next", "auto", "give_turn", "start"];
const TRAVELS = ["undo", "redo"];

function send(source, action) {
  // The revision is the one on show at the click, so a second click can't apply a second time.
  const seen = +(source.closest("[data-revision]")?.dataset.revision ?? revision());
  const key = newKey();
  const closes = source.closest("[data-closes]");
  const keepsFocus = source.closest("header, dialog") && source === document.activeElement;
  const aimed = source.matches("[data-aiming]") && query();
  enqueue(async () => {
    clearProblems(document);
    let answer;
    try {
      if (aimed && !isDrawnFor(aimed)) {
        await redraw();
        throw new Refusal("The cards were out of date, so nothing was rolled. Try again.");
      }
      answer = await ask(`/api${fightPath}/actions`, { json: { revision: seen, key, action } });
    } catch (refusal) {
      dispatchEvent(new Event("refused"));
      if (refusal.status === STALE) {
        refusal.message += " It is up to date now, with what you typed kept: check, and try again.";
        await redraw();
        await redrawDialog().catch((gone) => (refusal = gone));
      }
      return showRefusal(source, refusal);
    }
    if (closes) dialog.close();
    else if (source.matches("dialog form")) forget(source);
    await redraw(ENDS_THE_AIM.includes(action.do) ? "" : undefined);
    await redrawDialog();
    // A second Enter, meant for a form that has closed, mustn't start the fight or roll.
    if (closes && source.matches("form")) restFocus();
    else if (!dialog.open && (!keepsFocus || closes || source.disabled)) focusCenter();
    if ([...ENDS_THE_AIM, ...TRAVELS].includes(action.do)) showCenter();
    const told = answer.entries.map(({ text }) => text).join(" ");
    if (TRAVELS.includes(action.do)) toast(told);
    else speak(told);
  });
}

function showCenter() {
  board.querySelector("#center").scrollTo(0, 0);
  scrollTo(0, 0);
}

function takeAim(aim) {
  enqueue(async () => {
    dialog.close();
    await redraw(aim);
    focusCenter();
    showCenter();
  });
}

function carry(form) {
  const data = new FormData(form);
  const fight = board.dataset.fight;
  if (data.get("file").name) {
    if (data.has("who")) data.set("survivors_of", fight);
    return openFight(form, data);
  }
  const survivors = { fight, who: data.getAll("who") };
  return openFight(form, { survivors, title: data.get("title"), example: data.get("example") });
}

// The second click of a double click would land on whatever the first one brought up.
for (const type of ["mousedown", "click"]) {
  addEventListener(
    type,
    (event) => {
      if (event.detail < 2 || !event.target.closest("button, .card")) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    },
    { capture: true },
  );
}

addEventListener("click", (event) => {
  const link = event.target.closest("dialog a[download]");
  if (!link) return;
  event.preventDefault();
  download(link.href).catch((refusal) => showRefusal(link, refusal));
});

addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const { act, open, aim } = button.dataset;
  if (act) send(button, JSON.parse(act));
  else if (open) enqueue(() => openDialog(open));
  else if (aim !== undefined) takeAim(aim);
  else if (button.matches("[data-close]")) dialog.close();
  else if (button.matches("[data-delete]")) {
    enqueue(() => ask(`/api${fightPath}`, { method: "DELETE" }).then(() => location.assign("/")));
  }
});

addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  if (form.matches("[data-carry]")) return carry(form);
  if (form.matches("[data-new-seat]")) return addSeat(form);
  const action = { ...read(form), do: event.submitter?.dataset.do ?? form.dataset.do };
  if (action.do === "declare") delete action.defense;
  // The cards were worked out for the orders that were changed, so only those are sent.
  const changed = new Map(edited(form));
  for (const order in action.orders) {
    if (!changed.has(`orders.${order}`)) delete action.orders[order];
  }
  send(form, action);
});

// Changing the attack asks the server for its odds again.
board.addEventListener("input", ({ target }) => {
  if (!target.form?.matches("[data-aiming]") || target.matches("[data-face]")) return;
  enqueue(async () => {
    if (!isDrawnFor(query())) await redraw();
    if (document.activeElement.matches("body, [name=defense]")) focusCenter();
  });
});

// Follow a change from elsewhere, or make up for a drawing that failed.
function catchUp(latest) {
  const isBehind = () => latest > revision() || board.hasAttribute("data-stale");
  if (!isBehind()) return;
  enqueue(async () => {
    if (!isBehind()) return;
    const cards = board.querySelector("[data-aiming]");
    await redraw();
    dispatchEvent(new Event(cards && !cards.isConnected ? "refused" : "overtaken"));
    speak(board.querySelector(".log .entry p").textContent);
    // Where a phone has left the next step to the game master, Enter takes it.
    const adrift = document.activeElement.matches("body, #center");
    if (adrift && !dialog.open && board.querySelector("[data-waiting]")) focusCenter();
    else if (document.activeElement === document.body) restFocus();
    await redrawDialog({ unasked: true }).catch((gone) => showRefusal(dialog, gone));
  });
}

follow(() => `${fightPath}/live?token=${localStorage.token}`, catchUp);
setInterval(() => isConnected() && !isBusy() && catchUp(0), TRY_AGAIN_MS);

focusCenter();
showTurn();
