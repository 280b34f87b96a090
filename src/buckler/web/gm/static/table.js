// The game master's page: clicks and forms become actions, and the server draws what follows.

import "./keys.js";
import "/static/prep/prep.js";
import "/static/review/at_table.js";
import "./lasting.js";
import "./share.js";
import { followAdvice } from "./advice.js";
import { board, fightPath, isDrawnFor, query, redraw, revision } from "./board.js";
import { focusCenter, restFocus, showTurn, switchAim } from "./board.js";
import { closeDialog, dialog, dismiss, hasTyping, mayLeave } from "./dialog.js";
import { openDialog, redrawDialog } from "./dialog.js";
import { clearProblems, read, showRefusal } from "/static/shared/forms.js";
import { intend } from "/static/shared/intents.js";
import { onLibraryChange } from "/static/library/library.js";
import { openFight } from "./new_fight.js";
import { speak, toast } from "/static/shared/notices.js";
import { withOthers } from "./others.js";
import { enqueue, isBusy } from "/static/shared/queue.js";
import { addSeat } from "./seats.js";
import { ask, follow, isStalled, Refusal, STALE, TRY_AGAIN_MS } from "/static/shared/server.js";
import { onPlacing, refocus } from "./strip.js";
import { usingDice } from "/static/shared/typed_dice.js";

const isConnected = () => !document.getElementById("offline").textContent;
const ATTACKING = ["attack", "maneuver", "declare", "defend", "roll", "choose"];
const ENDS_THE_AIM = [...ATTACKING, "step", "next", "auto", "give_turn", "start"];
const TRAVELS = ["undo", "redo"];

function send(source, action) {
  // The revision is the one on show at the click, so a second click can't apply a second time.
  const seen = +(source.closest("[data-revision]")?.dataset.revision ?? revision());
  const keepsFocus = source.closest("header, dialog, #teams") && source === document.activeElement;
  const byKeys = source.matches("[data-token]:focus-visible");
  const aimed = source.matches("[data-aiming]") && query();
  const unseenOdds = aimed && isStalled() && !isDrawnFor(aimed);
  intend(source, [seen, action], async (key) => {
    if (unseenOdds || (aimed && !isDrawnFor(aimed))) {
      await redraw();
      throw new Refusal("The cards were out of date, so nothing was rolled. Try again.");
    }
    const json = { revision: seen, key, action };
    const request = () => ask(`/api${fightPath}/actions`, { json });
    // Play by tactics may stop short of the new round that the dice are for.
    const used = ({ fight }) => action.do !== "auto" || fight.round > +source.dataset.round;
    const answer = await usingDice(source, request, used).catch(catchUpIfStale);
    // What has been typed in another of the dialog's forms keeps it open.
    const staysOpen = hasTyping(source) && action.do !== "remove";
    const closes = source.closest("[data-closes]") && !staysOpen;
    if (closes) closeDialog();
    await redraw(ENDS_THE_AIM.includes(action.do) ? "" : undefined);
    await redrawDialog();
    // A second Enter, meant for a form that has closed, mustn't start the fight or roll.
    const rests = closes && source.matches("form");
    const adrift = !keepsFocus || closes || source.disabled || !source.isConnected;
    if (byKeys) refocus(source);
    else if (!rests && !dialog.open && adrift) focusCenter();
    if ([...ENDS_THE_AIM, ...TRAVELS].includes(action.do)) showCenter();
    const told = answer.entries.map(({ text }) => text).join(" ");
    if (TRAVELS.includes(action.do)) toast(told);
    else speak(told);
  });
}

async function catchUpIfStale(refusal) {
  if (refusal.status === STALE) {
    refusal.message += " It is up to date now, with what you typed kept: check, and try again.";
    await redraw();
    await redrawDialog();
  }
  throw refusal;
}

function showCenter() {
  board.querySelector("#center").scrollTo(0, 0);
  scrollTo(0, 0);
}

function takeAim(button, aim) {
  const draw = button.closest("[data-aiming]") ? switchAim : redraw;
  enqueue(async () => {
    closeDialog();
    clearProblems(board);
    await draw(aim);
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

addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const { act, open, aim } = button.dataset;
  if (act && button.hasAttribute("form")) {
    send(button.form, { ...read(button.form), ...JSON.parse(act) });
  } else if (act) send(button, withOthers(button, JSON.parse(act)));
  else if (open && mayLeave(button)) enqueue(() => openDialog(open));
  else if (aim !== undefined && mayLeave(button)) takeAim(button, aim);
  else if (button.matches("[data-close]")) dismiss();
  else if (button.matches("[data-delete]")) {
    intend(button, "delete the fight", async () => {
      await ask(`/api${fightPath}`, { method: "DELETE" });
      location.assign("/");
    });
  }
});

addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  if (form.matches("[data-carry]")) return carry(form);
  if (form.matches("[data-new-seat]")) return addSeat(form);
  const action = { ...read(form), do: event.submitter?.dataset.do ?? form.dataset.do };
  if (action.do === "declare") delete action.defense;
  // The cards were worked out for the orders that were advised or changed, so only those are sent.
  const changed = new URLSearchParams(query());
  for (const order in action.orders) {
    if (!changed.has(`orders.${order}`)) delete action.orders[order];
  }
  send(form, withOthers(form, action));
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
    await overtaken(cards);
  });
}

// A rest that is taken while setting up applies to this fight too.
onLibraryChange(async (id) => {
  const notice = () => board.querySelector(`[data-behind="${id}"]:has(~ [data-setup]) button`);
  const wasBehind = notice();
  await redraw();
  await redrawDialog();
  if (notice() && !wasBehind) send(notice(), JSON.parse(notice().dataset.act));
});

// Another tab may have played or rested a saved party, which changes no revision here.
addEventListener("focus", () => {
  if (!board.querySelector("[data-carried]")) return;
  board.toggleAttribute("data-stale", true);
  catchUp(0);
});

async function overtaken(cards) {
  dispatchEvent(new Event(cards && !cards.isConnected ? "refused" : "overtaken"));
  speak(board.querySelector(".log .entry p").textContent);
  // Where a phone has left the next step to the game master, Enter takes it.
  const adrift = document.activeElement.matches("body, #center");
  if (adrift && !dialog.open && board.querySelector("[data-waiting]")) focusCenter();
  else if (document.activeElement === document.body) restFocus();
  await redrawDialog({ unasked: true }).catch((gone) => showRefusal(dialog, gone));
}

follow(() => `${fightPath}/live?token=${kept.token}`, catchUp);
followAdvice(overtaken);
onPlacing(send);
setInterval(() => isConnected() && !isBusy() && catchUp(0), TRY_AGAIN_MS);

focusCenter();
showTurn();
