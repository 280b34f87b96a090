// A seat's advice, which comes after its choices and again once it is sharper. It picks nothing.

import { ask } from "/static/shared/server.js";

const board = document.getElementById("board");
let asked = {};

function paint() {
  const { advice, failure } = asked;
  const line = board.querySelector("[data-advice]");
  if (!line || !(advice || failure)) return;
  line.textContent = advice?.text ?? failure;
  const isAttack = advice?.options[0].do === "declare";
  board.querySelector("[data-take-advice]")?.toggleAttribute("disabled", !isAttack);
  for (const wins of board.querySelectorAll("[data-wins]")) {
    const at = advice?.options.findIndex(({ name }) => name === wins.dataset.wins) ?? -1;
    if (at >= 0) wins.textContent = `${advice.options[at].shown} to win${at ? "" : ": the best"}`;
  }
}

async function advise() {
  asked.stop?.abort();
  const mine = (asked = { stop: new AbortController() });
  if (!board.querySelector("[data-advice]")) return;
  while (asked === mine && !mine.failure && !mine.advice?.final) {
    const url = `${location.pathname}/advice?sharp=${Boolean(mine.advice)}`;
    await ask(url, { signal: mine.stop.signal }).then(
      (advice) => (mine.advice = advice),
      (refusal) => (mine.failure = refusal.message),
    );
    paint();
  }
}

board.addEventListener("click", ({ target }) => {
  const form = target.closest("[data-take-advice]")?.form;
  if (!form) return;
  const [{ name, orders }] = asked.advice.options;
  for (const field of form.querySelectorAll("select")) {
    const wanted = field.name === "defender" ? name : orders[field.name.replace("orders.", "")];
    // The usual value of an order is its blank option.
    field.value = [...field.options].some(({ value }) => value === wanted) ? wanted : "";
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
});

addEventListener("redrawn", advise);
advise();
