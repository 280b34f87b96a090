// The game master's page: clicks and forms become actions, and the server draws what follows.

import "./advice.js";
import "./keys.js";
import { board, fightPath, focusStage, redraw, revision, showTurn } from "./board.js";
import { dialog, openDialog, redrawDialog } from "./dialog.js";
import { clearProblems, read, showRefusal } from "./forms.js";
import { openFight } from "./openings.js";
import { enqueue } from "./queue.js";
import { ask, follow, speak, toast } from "./server.js";

const STALE = 409;
const ENDS_THE_AIM = ["attack", "choose", "next", "auto", "give_turn", "undo", "redo", "start"];

function send(source, action) {
  // The revision is the one on show at the click, so a second click can't apply a second time.
  const seen = +(source.closest("[data-revision]")?.dataset.revision ?? revision());
  const closes = source.closest("[data-closes]");
  const keepsFocus = source.closest("header, dialog") && source === document.activeElement;
  enqueue(async () => {
    clearProblems(document);
    let answer;
    try {
      answer = await ask(`/api${fightPath}/actions`, { json: { revision: seen, action } });
    } catch (refusal) {
      dispatchEvent(new Event("refused"));
      if (refusal.status === STALE) {
        refusal.message += " It is up to date now, with what you typed kept: check, and try again.";
        await redraw();
        await redrawDialog().catch(() => {});
      }
      return showRefusal(source, refusal);
    }
    if (closes) dialog.close();
    else if (source.matches("dialog form")) source.reset();
    await redraw(ENDS_THE_AIM.includes(action.do) ? "" : undefined);
    await redrawDialog();
    if (!dialog.open && (!keepsFocus || closes || source.disabled)) focusStage();
    if (ENDS_THE_AIM.includes(action.do)) showStage();
    const told = answer.entries.map(({ text }) => text).join(" ");
    if (answer.repeat) toast(`That was done already, so it wasn’t done twice. ${told}`);
    else if (["undo", "redo"].includes(action.do)) toast(told);
    else speak(told);
  });
}

function showStage() {
  board.querySelector("#stage").scrollTo(0, 0);
  scrollTo(0, 0);
}

function takeAim(query) {
  enqueue(async () => {
    dialog.close();
    await redraw(query);
    focusStage();
    showStage();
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
  if (form.matches("[data-carry]")) carry(form);
  else send(form, { ...read(form), do: event.submitter?.dataset.do ?? form.dataset.do });
});

let picked;

// Changing the attack asks the server for its odds again.
board.addEventListener("input", ({ target }) => {
  const { form } = target;
  if (!form?.matches("[data-aiming]") || target.matches("[data-face]")) return;
  const fields = [...new FormData(form)].filter(([name]) => !name.startsWith("faces"));
  // Until a defense is picked, the mark follows the advice as the attack changes.
  if (target.name === "defense") picked = form;
  const kept = fields.filter(([name]) => name !== "defense" || picked === form);
  enqueue(async () => {
    const onCards = document.activeElement.name === "defense";
    await redraw(new URLSearchParams(kept).toString());
    if (onCards || document.activeElement === document.body) focusStage();
  });
});

follow(`/api${fightPath}/events`, (latest) => {
  if (latest === revision()) return;
  enqueue(async () => {
    if (latest <= revision()) return;
    await redraw();
    speak(board.querySelector(".log .entry p").textContent);
    if (document.activeElement === document.body) focusStage();
  });
});

focusStage();
showTurn();
