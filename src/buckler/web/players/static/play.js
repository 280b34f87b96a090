// A seat's page: it calls its player to each decision, and sends the answer.

import "./play_maneuvers.js";
import "./seat_advice.js";
import "./play_odds.js";
import { call } from "./play_call.js";
import { clearOutdatedProblems, read, showRefusal } from "/static/shared/forms.js";
import { intend, isSending } from "/static/shared/intents.js";
import { morph, parse } from "/static/shared/morph.js";
import { speak } from "/static/shared/notices.js";
import { ask, follow, isStalled, NOT_FOUND, Refusal, STALE } from "/static/shared/server.js";
import { hasDice, usingDice } from "/static/shared/typed_dice.js";

const ENDED = "The game master has ended this seat.";
const ATTENTIVE_MS = 2_000; // whoever has just made a move is still looking
const MISTAP_MS = 400;
const link = location.pathname;
const board = document.getElementById("board");
const move = () => board.querySelector("#move");
const said = () => [...board.querySelectorAll("#move-title, [aria-label='The latest'] p")];
// A declared attack is both the latest entry and the question.
const sentence = (part) => part.textContent.trim().replace(/[^.?!]$/, "$&.");
const news = () => [...new Set(said().reverse().map(sentence))].join(" ");

let askedAt = -MISTAP_MS;
let movedAt = -ATTENTIVE_MS;

function draw(html) {
  const page = parse(html);
  const fresh = page.getElementById("board");
  if (+fresh.dataset.revision <= +board.dataset.revision) return;
  const [before, asked] = [news(), move().dataset.asked];
  morph(board, fresh);
  document.title = page.title;
  clearOutdatedProblems();
  if (news() !== before) speak(news());
  if (move().dataset.asked && move().dataset.asked !== asked) {
    askedAt = performance.now();
    move().focus({ preventScroll: true });
    move().scrollTo(0, 0);
    if (askedAt - movedAt > ATTENTIVE_MS) call();
  }
  dispatchEvent(new Event("redrawn"));
}

function end() {
  board.dataset.revision = Infinity;
  const title = move().querySelector("#move-title");
  title.textContent = "This seat has ended";
  move().replaceChildren(title);
  move().className = "move";
  delete move().dataset.asked;
  document.title = "This seat has ended · Buckler";
  dispatchEvent(new Event("redrawn"));
}

const refresh = () => ask(link).then(draw, ({ status }) => status === NOT_FOUND && end());

function send(source, action) {
  if (isSending() && !isStalled()) return;
  movedAt = performance.now();
  const revision = +board.dataset.revision;
  intend(source, [revision, action], async (key) => {
    const request = () => ask(`${link}/actions`, { json: { revision, key, action } });
    await usingDice(source, request).catch(async (refusal) => {
      if ([STALE, NOT_FOUND].includes(refusal.status)) await refresh();
      throw refusal;
    });
    await refresh();
  });
}

// A tap that was on its way would land on whatever has just come up. Keys have no such aim.
addEventListener(
  "click",
  (event) => {
    const early = event.detail && performance.now() - askedAt < MISTAP_MS;
    if (!early || !event.target.closest("#move button")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
  { capture: true },
);

addEventListener("click", ({ target }) => {
  const button = target.closest("[data-act]");
  if (button) send(button, JSON.parse(button.dataset.act));
});

addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  if (event.submitter?.matches("[data-needs-dice]") && !hasDice(form)) {
    const choice = form.dataset.do === "step" ? "step" : "defense";
    const advice = `Type the faces of your dice first. To let the table roll, tap the ${choice}.`;
    return showRefusal(form, new Refusal(advice));
  }
  send(form, { ...read(form), do: form.dataset.do });
});

addEventListener("turned away", refresh);
follow(() => `${link}/live`, draw, ENDED);
