// The game master's controls for seats, which are no part of the fight's own timeline.

import { fightPath, redraw } from "./board.js";
import { redrawDialog } from "./dialog.js";
import { forget } from "./edits.js";
import { clearProblems, read, showRefusal } from "./forms.js";
import { enqueue } from "./queue.js";
import { ask } from "./server.js";

function sendSeat(source, json, method = "POST", seat = "") {
  enqueue(async () => {
    clearProblems(document);
    try {
      await ask(`/api${fightPath}/players${seat && `/${seat}`}`, { method, json });
    } catch (refusal) {
      return showRefusal(source, refusal);
    }
    if (source.matches("form")) forget(source);
    await redraw();
    await redrawDialog();
  });
}

export const addSeat = (form) => sendSeat(form, { who: [], ...read(form) });

addEventListener("click", ({ target }) => {
  const button = target.closest("[data-seat]");
  if (!button) return;
  const { seat, allow } = button.dataset;
  sendSeat(button, allow && JSON.parse(allow), allow ? "PATCH" : "DELETE", seat);
});
