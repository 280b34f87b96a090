// The game master's controls for seats, which are no part of the fight's own timeline.

import { fightPath, redraw } from "./board.js";
import { dialog, redrawDialog } from "./dialog.js";
import { forget } from "/static/shared/edits.js";
import { read } from "/static/shared/forms.js";
import { intend } from "/static/shared/intents.js";
import { ask } from "/static/shared/server.js";

// Each code is for one player's eyes, so opening a new seat's closes the others.
function showOnly(seat) {
  for (const each of dialog.querySelectorAll("details[id^=seat-]")) {
    each.open = each.id === `seat-${seat}`;
  }
}

function sendSeat(source, json, method = "POST", seat = "") {
  intend(source, [method, seat, json], async (key) => {
    const path = `/api${fightPath}/players${seat && `/${seat}`}`;
    const made = await ask(path, { method, json: json && { ...json, key } });
    if (source.matches("form")) forget(source);
    await redraw();
    await redrawDialog();
    if (method === "POST") showOnly(made.id);
  });
}

export const addSeat = (form) => sendSeat(form, { who: [], ...read(form) });

addEventListener("click", ({ target }) => {
  const button = target.closest("[data-seat]");
  if (!button) return;
  const { seat, allow } = button.dataset;
  sendSeat(button, allow && JSON.parse(allow), allow ? "PATCH" : "DELETE", seat);
});
