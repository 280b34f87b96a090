// The forecast of a day. What has been picked is kept in the address, and the server draws the form.

import { openFight } from "/static/gm/new_fight.js";
import { parse } from "/static/shared/morph.js";
import { ask } from "/static/shared/server.js";
import { warmUp, work } from "/static/shared/work.js";

const part = (name) => document.querySelector(`[data-${name}]`);
const form = () => document.getElementById("plan");
let stopWork = warmUp();
let drawing;

function picked(change = () => {}) {
  const data = new FormData(form());
  const fights = data.getAll("fights").filter(Boolean);
  change(fights);
  return { party: data.get("party"), fights: fights.join(), rest: data.getAll("rest").join() };
}

function stop(status = "") {
  stopWork?.();
  part("working").hidden = true;
  part("status").textContent = status;
}

// A result for another plan would mislead, so it goes as soon as anything changes.
async function redraw(change) {
  if (!part("working").hidden) stop();
  part("status").textContent = "";
  part("result").replaceChildren();
  history.replaceState(null, "", `/day?${new URLSearchParams(picked(change))}`);
  const mine = (drawing = ask(location.href));
  const fresh = parse(await mine).getElementById("plan");
  if (mine !== drawing) return;
  const { id, name, value } = document.activeElement;
  form().replaceWith(fresh);
  const same = (each) => (id ? each.id === id : each.name === name && each.value === value);
  const focus = [...fresh.elements].find((each) => same(each) && !each.disabled);
  (focus ?? fresh.querySelector("#pick-1")).focus();
}

function forecast() {
  stop("Playing the day…");
  part("result").replaceChildren();
  const bar = part("working").querySelector("progress");
  bar.removeAttribute("value");
  part("working").hidden = false;
  stopWork = work("/day/forecast", picked(), ({ percent, html, done, error }) => {
    if (done) return stop(error);
    if (!html) return (bar.value = percent);
    part("result").replaceChildren(...parse(html).body.childNodes);
    part("verdict").focus();
  });
}

addEventListener("change", ({ target }) => target.form === form() && redraw());
addEventListener("submit", (event) => {
  event.preventDefault();
  forecast();
});
addEventListener("click", ({ target }) => {
  const { drop, earlier, begin } = target.dataset;
  if (drop) redraw((fights) => fights.splice(drop, 1));
  if (earlier) redraw((fights) => fights.splice(earlier - 1, 0, ...fights.splice(earlier, 1)));
  if (begin) openFight(target, JSON.parse(begin));
  if (target === part("stop")) {
    stop("Stopped.");
    form().querySelector("#run").focus();
  }
});
// A page brought back from the browser's memory may list a party that has since been hurt.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
// Something may have been picked before this script ran.
if ([...form().querySelectorAll("option:checked")].some((each) => !each.defaultSelected)) redraw();
