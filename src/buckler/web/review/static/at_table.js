// On the table: a fight's end opens on its review, and gaps in the line of chances are filled.

import { showReview } from "./review.js";
import { board, fightPath, revision, showNews } from "/static/gm/board.js";
import { wantsForecasts, work } from "/static/shared/work.js";

const LULL_MS = 700; // while play goes on this fast, there would only be new gaps
let working = {};

function fillGaps() {
  const fill = () => {
    const heard = ({ filled }) => filled && showNews();
    working.stop = work(`${fightPath}/line`, { revision: revision() }, heard);
  };
  const timer = setTimeout(fill, LULL_MS);
  return () => clearTimeout(timer);
}

function keepUp() {
  const ending = board.querySelector("#review");
  // A review fills the gaps too.
  const reviews = ending && wantsForecasts();
  const task = { ending, gaps: !reviews && !!board.querySelector("[data-gaps]"), at: revision() };
  if (Object.keys(task).every((key) => task[key] === working[key])) return;
  working.stop?.();
  working.stopReview?.();
  working = task;
  const fields = { revision: revision(), brief: true };
  if (ending) working.stopReview = showReview(ending, board.dataset.fight, fields, reviews);
  if (task.gaps) working.stop = fillGaps();
}

addEventListener("redrawn", keepUp);
addEventListener("reviewed", ({ detail }) => detail.complete && showNews());
keepUp();
