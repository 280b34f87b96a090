// What a person has changed in each form. It is kept here by name, and all else follows the server.

const forms = new WeakMap();
const editsOf = (form) => forms.get(form) ?? forms.set(form, new Map()).get(form);
const FIELDS = "input:not([type=file], [data-face]), select, textarea, fieldset.faces";
const DROPPED = Symbol("a row that was removed");

// A place in a list shifts, so a row, a ticked value or a roll is known by what it is.
export const placeless = (name) => name.replace(/#\d+/, "#");
const rowKey = (row) => `${row.parentElement.dataset.rows} ${row.dataset.row}`;

function keyOf(field) {
  if (field.matches(".faces")) return field.id;
  if (field.type === "checkbox") return `${placeless(field.name)} ${field.value}`;
  const row = field.closest(".row");
  return row ? `${rowKey(row)} ${placeless(field.name)}` : field.name;
}

// One roll's boxes, in order. The last holds any faces that have no box of their own.
export const facesOf = (roll) => [...roll.elements].flatMap((box) => box.value.trim().split(/\s+/));

function valueOf(field) {
  if (field.matches(".faces")) return facesOf(field);
  return field.type === "checkbox" ? field.checked : field.value;
}

export function touch(input) {
  const field = input.closest(".faces") ?? input;
  if (!field.form || !field.matches(FIELDS)) return;
  editsOf(field.form).set(keyOf(field), valueOf(field));
  field.closest(".row")?.toggleAttribute("data-mine", true);
}

export function dropRow(row) {
  editsOf(row.closest("form")).set(rowKey(row), DROPPED);
  row.remove();
}

const rowsOf = (list) => [...list.querySelectorAll(".row")];
const orderKey = (list) => `the order of ${list.dataset.rows}`;

// Swap a row with the one before it, for -1, or after it, for 1.
export function moveRow(row, by) {
  const list = row.parentElement;
  const neighbor = rowsOf(list)[rowsOf(list).indexOf(row) + by];
  if (!neighbor) return;
  // It is the neighbor that moves, so that the button that was pressed keeps the focus.
  row.insertAdjacentElement(by < 0 ? "afterend" : "beforebegin", neighbor);
  const order = new Map(rowsOf(list).map((each, place) => [rowKey(each), place]));
  editsOf(row.closest("form")).set(orderKey(list), order);
}

// Rows that are new since then come last.
function restoreOrder(list, order) {
  const place = (row) => order.get(rowKey(row)) ?? order.size;
  const wanted = rowsOf(list).sort((a, b) => place(a) - place(b));
  for (const [at, row] of wanted.entries()) {
    if (rowsOf(list)[at] !== row) rowsOf(list)[at].before(row);
  }
}

export const edited = (form) => [...editsOf(form)];
export const forget = (form) => forms.delete(form);
export const isEdited = (area) =>
  [...area.querySelectorAll("form:not([data-only-asks])")].some((form) => editsOf(form).size);

// Setting a text field to what it holds already would move the cursor.
function write(field, value) {
  if (field.value !== value) field.value = value;
}

// Show each field as it was left, or else as the server drew it.
export function restore(area) {
  for (const form of area.querySelectorAll("form")) {
    const edits = editsOf(form);
    const rows = new Set();
    for (const row of [...form.querySelectorAll(".row")].reverse()) {
      if (edits.get(rowKey(row)) === DROPPED || rows.has(rowKey(row))) row.remove();
      else rows.add(rowKey(row));
    }
    for (const list of form.querySelectorAll("[data-rows]")) {
      if (edits.has(orderKey(list))) restoreOrder(list, edits.get(orderKey(list)));
    }
    for (const field of form.querySelectorAll(FIELDS)) {
      const key = keyOf(field);
      const choices = field.options ?? (field.type === "radio" && radios(field));
      const gone = choices && ![...choices].some(({ value }) => value === edits.get(key));
      // A required choice, such as a target, is left empty, so that no other stands in unnoticed.
      if (gone && !field.required) edits.delete(key);
      show(field, edits.get(key));
    }
  }
}

const radios = ({ form, name }) => [...form.elements].filter((field) => field.name === name);

function show(field, mine) {
  if (field.matches(".faces")) {
    const boxes = [...field.elements];
    for (const [at, box] of boxes.entries()) {
      const faces = (mine ?? []).slice(at, box === boxes.at(-1) ? undefined : at + 1).join(" ");
      if (box.value.trim() !== faces.trim()) box.value = faces.trim();
    }
  } else if (field.type === "radio") {
    field.checked = mine === undefined ? field.defaultChecked : field.value === mine;
  } else if (field.type === "checkbox") {
    field.checked = mine ?? field.defaultChecked;
  } else if (field.options) {
    write(field, mine ?? (field.querySelector("[selected]") ?? field.options[0])?.value);
  } else {
    write(field, mine ?? field.defaultValue);
  }
}
