// Typed dice belong to one roll. They are used for it, or the person is told.

import { edited, forget, touch } from "./edits.js";
import { toast } from "./notices.js";

const rolls = (form) => edited(form).filter(([, value]) => Array.isArray(value));
const facesIn = (some) => some.flatMap(([, faces]) => faces).filter(Boolean);
const onItsWay = new WeakSet();

function tellUnused(faces) {
  if (!faces.length) return;
  toast(`That roll has gone, so your dice (${faces.join(" ")}) were not used.`, "unused");
}

export const hasDice = (form) => facesIn(rolls(form)).length > 0;

export function discard(form) {
  tellUnused(facesIn(rolls(form)));
  forget(form);
}

// For a `change` to the page that may take forms away.
export function mindingDice(area, change) {
  const forms = [...area.querySelectorAll("form")];
  change();
  const gone = forms.filter((form) => !form.isConnected && !onItsWay.has(form));
  tellUnused(facesIn(gone.flatMap(rolls)));
}

// For a `change` of one kind of roll into another. Faces go with it only if the dice are the same.
export function keepingSameDice(form, change) {
  const typed = [...form.querySelectorAll("[data-face]")].filter(({ value }) => value);
  const dice = typed.map(({ placeholder }) => placeholder);
  const faces = facesIn(rolls(form));
  change();
  if (!form.isConnected) return;
  if (typed.every((box, at) => box.isConnected && box.placeholder === dice[at])) return;
  for (const box of [...typed, ...form.querySelectorAll("[data-face]")]) {
    box.value = "";
    touch(box);
  }
  tellUnused(faces);
}

// For the `request` that sends what `source` holds. Dice whose boxes have gone are not in it.
export async function usingDice(source, request, used = () => true) {
  if (!source.matches("form")) return request();
  const boxless = rolls(source).filter(([id]) => !source.elements.namedItem(id));
  onItsWay.add(source);
  try {
    const answer = await request();
    if (!used(answer)) return answer;
    tellUnused(facesIn(boxless));
    forget(source);
    return answer;
  } finally {
    onItsWay.delete(source);
    if (!source.isConnected) discard(source);
  }
}
