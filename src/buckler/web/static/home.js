import { openFight } from "./new_fight.js";
import { warmUp } from "./work.js";

warmUp();

addEventListener("click", ({ target }) => {
  const button = target.closest("[data-new]");
  if (button) openFight(button, JSON.parse(button.dataset.new));
});

addEventListener("submit", (event) => {
  event.preventDefault();
  openFight(event.target, new FormData(event.target));
});

// A page brought back from the browser's memory has an old list, and a key that is used up.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

for (const time of document.querySelectorAll("time")) {
  const format = { dateStyle: "medium", timeStyle: "short" };
  time.textContent = new Date(time.dateTime).toLocaleString(undefined, format);
}
