// The library's own changes, on the first page and over a fight.

import { read, showRefusal } from "/static/shared/forms.js";
import { intend } from "/static/shared/intents.js";
import { parse } from "/static/shared/morph.js";
import { openFight, readChosen } from "/static/gm/new_fight.js";
import { toast } from "/static/shared/notices.js";
import { ask, download, STALE } from "/static/shared/server.js";

let drawPage;

// `draw` is given the id of what has changed, if that is known.
export const onLibraryChange = (draw) => (drawPage = draw);

async function redraw(id) {
  await drawPage(id);
  const shown = document.querySelectorAll("details[open] > [data-versions]");
  await Promise.all([...shown].map((place) => drawVersions(place)));
}

// A library may have thousands of versions, so an entry's are fetched when it is opened.
async function drawVersions(place, most = place.dataset.most) {
  const query = new URLSearchParams(most && { most });
  const html = await ask(`/library/${place.dataset.versions}/versions?${query}`);
  place.replaceWith(parse(html).body.firstElementChild);
}

function change(source, fields) {
  const { id, ...chosen } = JSON.parse(source.dataset.change);
  // With nothing ticked, a rest must not fall back on the defaults.
  const json = { ...chosen, ...(chosen.do === "rest" && { who: [], restore: [] }), ...fields };
  const unticked = [...source.querySelectorAll(":not(:checked)[type=checkbox]")];
  intend(source, [id, json], async (key) => {
    try {
      const saved = await ask(`/api/library/${id}/changes`, { json: { ...json, key } });
      await redraw(id);
      toast(`${saved.name}: ${saved.why}`);
    } catch (refusal) {
      if (refusal.status === STALE) await redraw();
      throw refusal;
    } finally {
      // The form is drawn afresh, and one more press must not rest those who were left out.
      for (const box of document.querySelectorAll(`#saved-${id} [type=checkbox]`)) {
        if (unticked.some(({ value }) => value === box.value)) box.checked = false;
      }
    }
  });
}

function importFile(form) {
  const body = new FormData(form);
  const file = body.get("file");
  intend(form, ["import", file.name, file.size, [...body.values()]], async (key) => {
    showRemarks([]);
    body.set("file", await readChosen(form.elements.file));
    body.set("key", key);
    const added = await ask("/api/library", { method: "POST", body });
    form.reset();
    await redraw();
    showRemarks(added.flatMap(({ remarks }) => remarks));
    toast(`In the library: ${added.map(({ name }) => name).join(", ")}`);
  });
}

function showRemarks(remarks) {
  const list = document.querySelector("[data-remarks]");
  if (!list) return;
  const item = (textContent) => Object.assign(document.createElement("li"), { textContent });
  list.replaceChildren(...remarks.map(item));
  list.hidden = !remarks.length;
  if (remarks.length) list.scrollIntoView({ block: "nearest" });
}

// The sheet of a creature that is picked from the bestiary starts with what has been entered.
function carryOver(button) {
  const { sheet = {}, hidden } = read(document.getElementById("from-bestiary"));
  const creature = button.closest("[data-creature]").dataset.creature;
  const given = Object.entries({ creature, side: sheet.side, count: sheet.count, hidden });
  button.dataset.open = `add?${new URLSearchParams(given.filter(([, value]) => value))}`;
}

addEventListener(
  "click",
  ({ target }) => {
    const button = target.closest("[data-creature] button");
    if (button) carryOver(button);
  },
  { capture: true },
);

addEventListener("click", (event) => {
  const source = event.target.closest("button, a[download]");
  const refused = (refusal) => showRefusal(source, refusal);
  if (source?.dataset.change) change(source);
  else if (source?.dataset.new) openFight(source, JSON.parse(source.dataset.new));
  else if (source?.dataset.earlier) {
    drawVersions(source.closest("[data-versions]"), source.dataset.earlier).catch(refused);
  } else if (source?.matches("a")) {
    event.preventDefault();
    download(source.href).catch(refused);
  }
});

addEventListener(
  "toggle",
  ({ target }) => {
    const place = target.open && target.querySelector(":scope > [data-versions]");
    if (place) drawVersions(place).catch((refusal) => showRefusal(target, refusal));
  },
  { capture: true },
);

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
