// The forms that open over the table.

import { fightPath } from "./board.js";
import { isEdited } from "./edits.js";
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
  dialog.scrollTo(0, 0); // one form may open another from far down
  dialog.querySelector("[autofocus]")?.focus();
  drawn();
}

// A form begun before a change from elsewhere keeps its revision, and so is refused once.
export async function redrawDialog({ unasked } = {}) {
  if (!dialog.open) return;
  const [sheet, fresh] = [dialog.firstElementChild, await fetchDialog()];
  const { revision } = sheet.dataset;
  if (unasked && revision && isEdited(dialog)) fresh.dataset.revision = revision;
  morph(sheet, fresh);
  if (!dialog.contains(document.activeElement)) dialog.querySelector("[data-close]").focus();
  drawn();
}

export function dismiss() {
  if (!isEdited(dialog) || confirm("Discard what you have typed?")) dialog.close();
}

// A phone's Back button.
dialog.addEventListener("cancel", (event) => {
  if (event.target !== dialog) return;
  event.preventDefault();
  dismiss();
});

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
  const { who, sheet = {} } = read(form);
  const url = `${fightPath}/dialogs/preview?${new URLSearchParams(who && { who })}`;
  const html = await ask(url, { json: sheet }).catch(() => "");
  if (mine !== previews) return;
  form.querySelector("[data-preview]").replaceChildren(...parse(html).body.childNodes);
}

dialog.addEventListener("input", preview);
