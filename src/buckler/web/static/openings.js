// Setting up a new fight and going to it.

import { clearProblems, showRefusal } from "./forms.js";
import { ask } from "./server.js";

let opening = false;
addEventListener("pageshow", () => (opening = false));

// `request` is JSON, or form data with a file in it.
export async function openFight(source, request) {
  if (opening) return;
  opening = true;
  clearProblems(document);
  const key = source.closest("[data-new-key]").dataset.newKey;
  try {
    let fight;
    if (request instanceof FormData) {
      request.set("key", key);
      fight = await ask("/api/uploads", { method: "POST", body: request });
    } else {
      fight = await ask("/api/fights", { json: { ...request, key } });
    }
    location.assign(`/fights/${fight.id}`);
  } catch (refusal) {
    opening = false;
    showRefusal(source, refusal);
  }
}
