// The forms that open over the table.

import { fightPath } from "./board.js";
import { read, reveal } from "./forms.js";
import { morph, parse } from "./morph.js";
import { ask } from "./server.js";

export const dialog = document.getElementById("dialog");
let showing;

const fetchDialog = async () =>
  parse(await ask(`${fightPath}/dialogs/${showing}`)).body.firstElementChild;

export async function openDialog(name) {
  showing = name;
  dialog.replaceChildren(await fetchDialog());
  if (!dialog.open) dialog.showModal();
  dialog.querySelector("[autofocus]")?.focus();
  drawn();
}

// Fields that the user has typed in stay as they are, and the others catch up.
export async function redrawDialog() {
  if (!dialog.open) return;
  morph(dialog.firstElementChild, await fetchDialog());
  if (!dialog.contains(document.activeElement)) dialog.querySelector("[data-close]").focus();
  drawn();
}

function drawn() {
  reveal(dialog);
  preview();
  dispatchEvent(new Event("opened"));
}

let previews = 0;
async function preview() {
  const form = dialog.querySelector("[data-previewed]");
  if (!form) return;
  const mine = ++previews;
  const html = await ask(`${fightPath}/dialogs/preview`, { json: read(form).sheet ?? {} }).catch(
    () => "",
  );
  if (mine !== previews) return;
  form.querySelector("[data-preview]").replaceChildren(...parse(html).body.childNodes);
}

dialog.addEventListener("input", ({ target }) => {
  target.closest("[data-rows]")?.toggleAttribute("data-keep", true);
  preview();
});
