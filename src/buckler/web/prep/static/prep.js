// The forecast, which follows the fight as it is set up, the retreat, and fitting the fight to the party.

import { board, fightPath } from "/static/gm/board.js";
import { dialog } from "/static/gm/dialog.js";
import { parse } from "/static/shared/morph.js";
import { TRY_AGAIN_MS } from "/static/shared/server.js";
import { wantsForecasts, warmUp, work } from "/static/shared/work.js";

const fill = (box, html) => box.replaceChildren(...parse(html).body.childNodes);
const panel = () => board.querySelector("[data-forecast]");
const digest = () => panel()?.dataset.forecast;

const finished = new Map(); // by the fight's digest, so that undo and redo needn't wait
let forecasting = {};

function showForecast(state, status, html) {
  const box = panel().querySelector("[data-keep]");
  box.dataset.state = state;
  box.querySelector("[data-status]").textContent = status;
  if (html) fill(box.querySelector("[data-result]"), html);
}

function forecast() {
  if (panel()) panel().open = wantsForecasts();
  const wanted = wantsForecasts() && digest();
  if (wanted === forecasting.digest && panel() === forecasting.panel) return;
  forecasting.stop?.();
  const mine = (forecasting = { digest: wanted, panel: panel() });
  if (!wanted) return;
  if (finished.has(wanted)) return showForecast("done", "", finished.get(wanted));
  showForecast("stale", "Working it out…");
  mine.stop = work(`${fightPath}/forecast`, { digest: wanted }, ({ html, done, error, lost }) => {
    if (!done) return showForecast("sharpening", "Sharpening…", (mine.html = html));
    showForecast(mine.html ? "done" : "stale", error ?? "");
    if (!error) finished.set(wanted, mine.html);
    if (lost) setTimeout(() => (delete mine.digest, forecast()), TRY_AGAIN_MS);
  });
}

board.addEventListener(
  "toggle",
  ({ target }) => {
    if (target !== panel() || target.open === wantsForecasts()) return;
    kept.forecast = target.open ? "on" : "off";
    forecast();
  },
  { capture: true },
);

let retreating = {};

function forgetRetreat() {
  retreating.stop?.();
  retreating = {};
  board.querySelector("[data-retreat]")?.replaceChildren();
}

board.addEventListener("click", ({ target }) => {
  if (target.id !== "retreat") return;
  forgetRetreat();
  const box = board.querySelector("[data-retreat]");
  box.textContent = "Playing the fight both ways…";
  const stop = work(`${fightPath}/retreat`, { digest: digest() }, ({ html, error }) => {
    if (error) box.textContent = error;
    else if (html) fill(box, html);
  });
  retreating = { stop, digest: digest() };
});

let fitting = {};

function showFit(status, running, html = "") {
  const box = dialog.querySelector("[data-fitting]");
  if (!box) return;
  box.querySelector("[data-status]").textContent = status;
  box.querySelector("[data-stop]").hidden = !running;
  fill(box.querySelector("[data-result]"), html);
  box.querySelector("[data-focus]")?.focus();
}

function stopFitting(status = "") {
  fitting.stop?.();
  fitting = {};
  showFit(status, false);
  forecast();
}

function fit(form) {
  fitting.stop?.();
  // An unfinished forecast gives way, and leaves the fit its warm worker.
  forecasting.stop?.();
  forecasting = {};
  showFit("Fitting…", true);
  const fields = { ...Object.fromEntries(new FormData(form)), digest: digest() };
  const stop = work(`${fightPath}/fit`, fields, ({ status, html, error }) => {
    if (error) stopFitting(error);
    else if (html) showFit("", false, html);
    else if (status) showFit(status, true);
  });
  fitting = { stop, digest: digest() };
}

dialog.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-fit]")) return;
  event.preventDefault();
  event.stopPropagation();
  fit(event.target);
});
dialog.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-stop]")) return;
  stopFitting("Stopped.");
  dialog.querySelector("[data-fit] button").focus();
});
dialog.addEventListener("input", ({ target }) => {
  if (!target.form?.matches("[data-fit]")) return;
  if (fitting.stop) stopFitting();
  if (target.name !== "aim") return;
  // Each aim has its own usual figure, unless another has been typed.
  const { percent } = target.form.elements;
  if (["80", "25"].includes(percent.value)) percent.value = target.value === "win" ? "80" : "25";
  percent.dispatchEvent(new Event("input", { bubbles: true }));
});
dialog.addEventListener("close", () => fitting.stop && stopFitting());

addEventListener("redrawn", () => {
  if (retreating.digest !== digest()) forgetRetreat();
  if (!fitting.stop) forecast();
  else if (fitting.digest !== digest()) stopFitting("The fight has changed. Fit it again.");
});

forecast();
if (board.querySelector("[data-setup]") && !panel()) forecasting.stop = warmUp();
