// The library's own changes, on the first page and over a fight.

import { clearProblems, read, showRefusal } from "./forms.js";
import { openFight, readChosen } from "./new_fight.js";
import { enqueue } from "./queue.js";
import { ask, download, toast } from "./server.js";

const STALE = 409;
let redraw;

// `draw` is given the id of what has changed, if that is known.
export const onLibraryChange = (draw) => (redraw = draw);

function send(source, request) {
  enqueue(async () => {
    clearProblems(document);
    try {
      const [id, told] = await request();
      await redraw(id);
      toast(told);
    } catch (refusal) {
      if (refusal.status === STALE) await redraw();
      showRefusal(source, refusal);
    }
  });
}

function change(source, fields) {
  const { id, ...json } = JSON.parse(source.dataset.change);
  // With nothing ticked, a rest must not fall back on the defaults.
  const ticked = json.do === "rest" && { who: [], restore: [] };
  send(source, async () => {
    const saved = await ask(`/api/library/${id}/changes`, { json: { ...json, ...ticked, ...fields } });
    return [id, `${saved.name}: ${saved.why}`];
  });
}

function importFile(form) {
  send(form, async () => {
    const body = new FormData(form);
    body.set("file", await readChosen(form.elements.file));
    const added = await ask("/api/library", { method: "POST", body });
    form.reset();
    return [null, `In the library: ${added.map(({ name }) => name).join(", ")}`];
  });
}

addEventListener("click", (event) => {
  const source = event.target.closest("button, a[download]");
  if (source?.dataset.change) change(source);
  else if (source?.dataset.new) openFight(source, JSON.parse(source.dataset.new));
  else if (source?.matches("a")) {
    event.preventDefault();
    download(source.href).catch((refusal) => showRefusal(source, refusal));
  }
});

addEventListener(
  "submit",
  (event) => {
    const form = event.target;
    if (!form.dataset.change && !event.submitter?.matches("[data-import]")) return;
    event.preventDefault();
    event.stopPropagation();
    if (form.dataset.change) change(form, read(form));
    else importFile(form);
  },
  { capture: true },
);
