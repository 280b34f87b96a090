// Forms as JSON. A field's name is a dotted path, in which `#2` is a place in a list.

import { dropRow, facesOf, moveRow, touch } from "./edits.js";
import { toast } from "./notices.js";

const steps = (name) =>
  name.split(".").map((step) => (step[0] === "#" ? +step.slice(1) : decodeURIComponent(step)));

// A row left empty isn't sent, so those after it move up.
function numberRows(form) {
  const isEmpty = (row) => ![...row.querySelectorAll("[name]")].some(({ value }) => value.trim());
  for (const list of form.querySelectorAll("[data-rows]")) {
    const rows = [...list.querySelectorAll(".row")].sort((a, b) => isEmpty(a) - isEmpty(b));
    for (const [index, row] of rows.entries()) {
      for (const field of row.querySelectorAll("[name]")) {
        field.name = field.name.replace(/#\d+/, `#${index}`);
      }
    }
  }
}

// What a field sends, or "" for nothing.
function sent(field) {
  if (field.matches(".faces")) return facesOf(field).filter(Boolean).join(" ");
  if (field.type === "checkbox" && !field.hasAttribute("value")) return field.checked;
  return field.type === "checkbox" && !field.checked ? "" : field.value.trim();
}

export function read(form) {
  numberRows(form);
  const data = Object.create(null);
  for (const field of form.elements) {
    const name = field.name || field.dataset.ifBlank;
    if (!name || field.matches(":disabled, [data-unsent], [data-face]")) continue;
    if (field.type === "radio" && !field.checked) continue;
    // A group that applies is sent even when empty, so that the server asks for what it lacks.
    const value = field.dataset.ifBlank ? Object.create(null) : sent(field);
    if (value === "" && !field.matches("[data-gap]")) continue;
    const path = steps(name);
    let holder = data;
    for (const [depth, step] of path.slice(0, -1).entries()) {
      holder = holder[step] ??= typeof path[depth + 1] === "number" ? [] : Object.create(null);
    }
    holder[path.at(-1)] = value === "" ? null : value;
  }
  return data;
}

// What each box is complaining of: faults in what was entered, or none if the fight was the cause.
const complaints = new WeakMap();

export function clearProblems(area) {
  for (const box of area.querySelectorAll("[data-problems]")) box.textContent = "";
  for (const at of area.querySelectorAll("[aria-invalid]")) at.removeAttribute("aria-invalid");
  toast("", "problem");
}

// For when the fight has moved on. What is wrong with a form's own fields is still wrong.
export function clearOutdatedProblems() {
  for (const box of document.querySelectorAll("[data-problems]")) {
    if (!complaints.get(box)?.faults.length) box.textContent = "";
  }
}

// A fault's path is the program's own name for a field, which only a file's author has seen.
const worded = ({ label, message }) => (label ? `${label}: ${message}` : message);
const listed = (faults) => faults.map(worded).join("\n");
const placed = (faults) => faults.length && faults.every((fault) => fault.label);

// A fault goes when its field is changed, and any other complaint when anything in its form is.
function mend(input) {
  const group = (field) => field.closest(".faces") ?? field;
  for (const box of document.querySelectorAll("[data-problems]:not(:empty)")) {
    const complaint = complaints.get(box);
    if (!complaint?.source.contains(input)) continue;
    const stands = ({ field }) => field?.isConnected && group(field) !== group(input);
    const left = placed(complaint.faults) ? complaint.faults.filter(stands) : [];
    for (const fault of complaint.faults) {
      if (!left.includes(fault)) fault.field?.removeAttribute("aria-invalid");
    }
    if (left.length && left.length === complaint.faults.length) continue;
    complaint.faults = left;
    box.textContent = listed(left);
  }
}

function fieldAt(form, path) {
  const fields = [...form.querySelectorAll("[name]:is(input, select, textarea):enabled")];
  const wanted = path[0] === "action" ? path.slice(1) : path;
  for (let depth = wanted.length; depth > 0; depth--) {
    const found = fields.find((field) =>
      wanted.slice(0, depth).every((step, at) => steps(field.name)[at] === step),
    );
    if (found) return found;
  }
  return null;
}

export function nameOf(field) {
  const label = field.closest(".faces, label")?.querySelector("legend, span");
  return label?.firstChild?.textContent.trim();
}

// Say what was wrong beside the form, and put the cursor in the first field at fault.
export function showRefusal(source, refusal) {
  const form = source.closest("form");
  const box =
    form?.querySelector("[data-problems]") ??
    source.closest("dialog")?.querySelector("[data-problems]");
  const faults = (refusal.problems ?? []).map((problem) => {
    const field = form && !problem.file ? fieldAt(form, problem.path) : null;
    return { ...problem, field, label: field && nameOf(field) };
  });
  const ofFields = faults.length && !faults.some(({ file }) => file);
  const text = ofFields ? listed(faults) : refusal.message;
  const inSight = box?.isConnected && !box.closest("dialog:not([open]), [hidden]");
  if (!inSight) return toast(text, "problem");
  complaints.set(box, { faults, source: form ?? source.closest("dialog") });
  box.textContent = text;
  box.scrollIntoView({ block: "nearest" });
  const fields = faults.map((fault) => fault.field).filter(Boolean);
  for (const field of fields) {
    field.setAttribute("aria-invalid", "true");
    field.closest("details")?.setAttribute("open", "");
  }
  fields[0]?.focus();
  fields[0]?.select?.();
}

// Another spelling is no new name, and one from the catalogue simply replaces another.
function isRenamed({ value, defaultValue, list }) {
  const names = [value, defaultValue].map((name) => name.trim().toLowerCase());
  const isListed = (name) => [...list.options].some((option) => option.value === name);
  return Boolean(names[0]) && names[0] !== names[1] && !names.every(isListed);
}

// Show the fields that apply only while another is blank, or while a row's name is typed over.
export function reveal(area) {
  for (const group of area.querySelectorAll("[data-if-blank]")) {
    group.hidden = group.disabled = group.form.elements[group.dataset.ifBlank].value !== "";
  }
  for (const group of area.querySelectorAll("[data-if-renamed]")) {
    group.hidden = group.disabled = !isRenamed(group.closest(".row").querySelector("[list]"));
  }
}

let addedRows = 0;

addEventListener("click", ({ target }) => {
  const list = target.closest("[data-rows]");
  if (target.matches("[data-add-row]")) {
    const row = target.nextElementSibling.content.firstElementChild.cloneNode(true);
    row.dataset.row = `added ${++addedRows}`;
    target.parentElement.before(row);
    touch(row.querySelector("[name]"));
    row.querySelector("[name]").focus();
  } else if (target.matches("[data-drop-row]")) {
    dropRow(target.closest(".row"));
    list.querySelector("[data-add-row]").focus();
  } else if (target.matches("[data-move-row]")) {
    moveRow(target.closest(".row"), +target.dataset.moveRow);
  } else {
    // Picking what is marked already is a choice too, though the browser reports no input.
    if (target.type !== "radio" || !target.defaultChecked) return;
  }
  (list ?? target).dispatchEvent(new Event("input", { bubbles: true }));
});

// A space or a comma goes on to the next die, so "7 12" can be typed or pasted in one go.
function spread(first) {
  const boxes = [...first.form.querySelectorAll("[data-face]")];
  const faces = first.value.trimStart().split(/[\s,;]+/);
  for (const [offset, face] of faces.entries()) {
    const box = boxes[boxes.indexOf(first) + offset];
    if (!box) {
      // Faces with no box stay in the last one, for the server to refuse.
      boxes.at(-1).value += ` ${face}`;
    } else {
      if (face || !offset) box.value = face;
      if (offset) box.focus();
      if (offset && !face) box.select();
    }
    touch(box ?? boxes.at(-1));
  }
}

// Leave to show a secret name was given for the words as they stood.
function askAgain(changed) {
  const leave = changed.form.elements.anyway;
  if (!leave?.checked || leave === changed || changed.type !== "text") return;
  leave.checked = false;
  touch(leave);
}

// This comes before any listener that reads the form.
addEventListener(
  "input",
  ({ target }) => {
    if (target.matches("[data-face]")) spread(target);
    else touch(target);
    if (target.form) {
      reveal(target.form);
      askAgain(target);
    }
    mend(target);
  },
  { capture: true },
);
