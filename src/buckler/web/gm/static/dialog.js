// The forms that open over the table.

import { fightPath, restFocus } from "./board.js";
import { isEdited } from "/static/shared/edits.js";
import { read, reveal } from "/static/shared/forms.js";
import { morph, parse } from "/static/shared/morph.js";
import { raiseNotices } from "/static/shared/notices.js";
import { ask } from "/static/shared/server.js";

export const dialog = document.getElementById("dialog");
let showing;

const fetchDialog = async () =>
  parse(await ask(`${fightPath}/dialogs/${showing}`)).body.firstElementChild;

export async function openDialog(name) {
  showing = name;
  dialog.replaceChildren(await fetchDialog());
  if (!dialog.open) dialog.showModal();
  raiseNotices();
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

// The browser would go back to the button that opened it, where Enter would open it again.
export function closeDialog() {
  if (!dialog.open) return;
  dialog.close();
  restFocus();
}

const mayDiscard = () => confirm("Discard what you have typed?");

export function dismiss() {
  if (!isEdited(dialog) || mayDiscard()) closeDialog();
}

// Whether there is text that the form of `source` would not send.
export function hasTyping(source) {
  const fields = dialog.querySelectorAll("form:not([data-only-asks]) :read-write");
  const others = [...fields].filter(({ form }) => !form.contains(source) && form !== source.form);
  return dialog.open && others.some((field) => field.value !== field.defaultValue);
}

// A button with `data-takes-typing` carries it on to the form that it opens.
export const mayLeave = (button) =>
  button.closest("[data-takes-typing]") || !hasTyping(button) || mayDiscard();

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

let previewing;
async function preview() {
  const form = dialog.querySelector("[data-previewed]");
  if (!form) return;
  previewing?.abort();
  const { signal } = (previewing = new AbortController());
  const { who, sheet = {} } = read(form);
  const url = `${fightPath}/dialogs/preview?${new URLSearchParams(who && { who })}`;
  const html = await ask(url, { json: sheet, signal }).catch(() => "");
  if (signal.aborted) return;
  form.querySelector("[data-preview]").replaceChildren(...parse(html).body.childNodes);
}

dialog.addEventListener("input", preview);
