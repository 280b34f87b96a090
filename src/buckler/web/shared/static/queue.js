// One thing at a time, so that each click or key meets the page that the one before it left.

import { toast } from "./notices.js";

let last = Promise.resolve();
let waiting = 0;

export const isBusy = () => waiting > 0;

export function enqueue(job) {
  waiting++;
  document.body.toggleAttribute("data-busy", true);
  last = last
    .then(() => job())
    .catch((error) => toast(error.message, "problem"))
    .finally(() => {
      if (--waiting) return;
      document.body.toggleAttribute("data-busy", false);
      dispatchEvent(new Event("idle"));
    });
}
