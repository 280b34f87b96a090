// Setting up a new fight and going to it.

import { clearProblems, showRefusal } from "./forms.js";
import { ask, Refusal } from "./server.js";

let opening = false;
addEventListener("pageshow", () => (opening = false));

// A browser won't read a file that has been saved again since it was chosen.
async function checkUnchanged(field) {
  const [file] = field.files;
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    field.value = "";
    field.focus();
    throw new Refusal(`${file.name} has changed since you chose it. Choose it again.`);
  }
}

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
      await checkUnchanged(source.querySelector("[type=file]"));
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
