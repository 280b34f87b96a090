// The review's own page: the review, playing on from a moment, and saving a recap.

import { showReview } from "./review.js";
import { openFight } from "/static/gm/new_fight.js";
import { clearProblems, showRefusal } from "/static/shared/forms.js";
import { download, follow } from "/static/shared/server.js";

const SETTLE_MS = 1000; // so that quick play in another tab makes one reload, and not many
const { fight, revision, side } = document.querySelector("main").dataset;
const replay = document.getElementById("replay");
const shown = () => replay.querySelector(".story.shown");

showReview(document.getElementById("review"), fight, { revision, side });

replay.addEventListener("stepped", () => {
  replay.querySelector("[data-play-on='-1']").disabled = !shown().previousElementSibling;
});

replay.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-play-on]")) return;
  const frame = +target.dataset.playOn ? shown().previousElementSibling : shown();
  openFight(target, { place: +frame.dataset.place }, `/api/fights/${fight}/copies`);
});

document.getElementById("recap").addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const status = form.querySelector("[data-saving]");
  const players = event.submitter.name === "players";
  const query = new URLSearchParams(players ? { players, odds: form.odds.checked } : { side });
  if (status.textContent) return;
  clearProblems(form);
  status.textContent = "Making the recap…";
  // It may have to wait for the review, so it is given as long as it takes.
  const patient = { signal: new AbortController().signal };
  await download(`/api/fights/${fight}/recap.html?${query}`, patient).catch((refusal) =>
    showRefusal(form, refusal),
  );
  status.textContent = "";
});

// The page shows the fight as it stands, so it follows what is played or undone elsewhere.
let timer, isBehind;
function catchUp() {
  clearTimeout(timer);
  if (!isBehind || document.hidden) return;
  timer = setTimeout(() => {
    history.replaceState(null, "", `#${shown().id}`);
    location.reload();
  }, SETTLE_MS);
}
document.addEventListener("visibilitychange", catchUp);
follow(
  () => `/fights/${fight}/live?token=${kept.token}`,
  (latest) => ((isBehind = latest !== +revision), catchUp()),
);
