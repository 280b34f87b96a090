import "/static/help/first_fight.js";
import { onLibraryChange } from "/static/library/library.js";
import { morph, parse } from "/static/shared/morph.js";
import { openFight } from "./new_fight.js";
import { ask } from "/static/shared/server.js";
import { localTimes } from "/static/shared/times.js";
import { warmUp } from "/static/shared/work.js";

warmUp();

onLibraryChange(async () => {
  morph(document.getElementById("library"), parse(await ask("/")).getElementById("library"));
});

addEventListener("submit", (event) => {
  event.preventDefault();
  openFight(event.target, new FormData(event.target));
});

// A page brought back from the browser's memory has an old list.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

localTimes(document);
