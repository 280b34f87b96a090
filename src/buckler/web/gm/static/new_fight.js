// Setting up a new fight and going to it.

import { intend } from "/static/shared/intents.js";
import { ask, Refusal } from "/static/shared/server.js";

let leaving = false;
addEventListener("pageshow", () => (leaving = false));

// More than the server takes, so a larger file needn't be read to be refused.
const MOST_BYTES = 60_000_000;

// Of a file saved again since it was chosen, Chromium sends nothing and Firefox its old length.
export async function readChosen(field) {
  const [file] = field.files;
  const part = file.size > MOST_BYTES ? file.slice(0, MOST_BYTES) : file;
  const bytes = await part.arrayBuffer().catch(() => null);
  if (bytes?.byteLength === part.size) return new File([bytes], file.name);
  field.value = "";
  field.focus();
  throw new Refusal(`${file.name} has changed since you chose it. Choose it again.`);
}

// `request` is JSON, or form data with a file in it.
export function openFight(source, request, path = "/api/fights") {
  intend(source, "a new fight", async (key) => {
    if (leaving) return;
    let fight;
    if (request instanceof FormData) {
      request.set("key", key);
      request.set("file", await readChosen(source.querySelector("[type=file]")));
      fight = await ask("/api/uploads", { method: "POST", body: request });
    } else {
      fight = await ask(path, { json: { ...request, key } });
    }
    leaving = true;
    location.assign(`/fights/${fight.id}`);
  });
}
