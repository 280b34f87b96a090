// A seat's page: it calls its player to each decision, and sends the answer.

import "./play_maneuvers.js";
import "./seat_advice.js";
import "./play_odds.js";
import { forget } from "./edits.js";
import { clearProblems, read, showRefusal } from "./forms.js";
import { morph, parse } from "./morph.js";
import { ask, follow, newKey, speak } from "./server.js";

const STALE = 409;
const MISTAP_MS = 400;
const link = location.pathname;
const board = document.getElementById("board");
const move = () => board.querySelector("#move");
const said = () => [...board.querySelectorAll("#move-title, [aria-label='The latest'] p")];
// A declared attack is both the latest entry and the question.
const sentence = (part) => `${part.textContent.trim().replace(/\.$/, "")}.`;
const news = () => [...new Set(said().reverse().map(sentence))].join(" ");

let askedAt = -MISTAP_MS;
let sound;

// A browser lets a page buzz or sound only once it has been touched.
function call() {
  if (!sound) return;
  navigator.vibrate?.([200, 100, 200]);
  const tone = new OscillatorNode(sound, { frequency: 660 });
  tone.connect(new GainNode(sound, { gain: 0.1 })).connect(sound.destination);
  tone.start();
  tone.stop(sound.currentTime + 0.2);
}
addEventListener("click", () => (sound ??= new AudioContext()).resume());

function draw(html) {
  const page = parse(html);
  const fresh = page.getElementById("board");
  if (+fresh.dataset.revision <= +board.dataset.revision) return;
  const [before, asked] = [news(), move().dataset.asked];
  morph(board, fresh);
  document.title = page.title;
  if (news() !== before) speak(news());
  if (move().dataset.asked && move().dataset.asked !== asked) {
    askedAt = performance.now();
    move().focus({ preventScroll: true });
    move().scrollTo(0, 0);
    if (!document.body.hasAttribute("data-busy")) call();
  }
  dispatchEvent(new Event("redrawn"));
}

async function send(source, action) {
  if (document.body.hasAttribute("data-busy")) return;
  document.body.toggleAttribute("data-busy", true);
  clearProblems(board);
  const json = { revision: +board.dataset.revision, key: newKey(), action };
  try {
    await ask(`${link}/actions`, { json });
    if (source.matches("form")) forget(source);
    draw(await ask(link));
  } catch (refusal) {
    if (refusal.status === STALE) await ask(link).then(draw, () => {});
    showRefusal(source, refusal);
  } finally {
    document.body.toggleAttribute("data-busy", false);
  }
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
  send(event.target, { ...read(event.target), do: event.target.dataset.do });
});

// A key held down must not run through the turn.
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
});

follow(() => `${link}/live`, draw, "The game master has ended this seat.");
