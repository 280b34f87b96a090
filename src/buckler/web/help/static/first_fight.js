// The first page's button, which opens a small fight at its first defense.

import { intend } from "/static/shared/intents.js";
import { ask } from "/static/shared/server.js";

const button = document.getElementById("first-fight");

button.addEventListener("click", () =>
  intend(button, "a first fight", async (key) => {
    const { id } = await ask("/first-fight", { json: { key } });
    delete kept.dismissed;
    location.assign(`/fights/${id}`);
  }),
);
