import { onLibraryChange } from "./library.js";
import { morph, parse } from "./morph.js";
import { openFight } from "./new_fight.js";
import { ask } from "./server.js";
import { warmUp } from "./work.js";

warmUp();

onLibraryChange(async () => {
  morph(document.getElementById("library"), parse(await ask("/")).getElementById("library"));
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
