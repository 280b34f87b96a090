// A review fills in as the server works it out, and can be stopped and begun again.

import { parse } from "/static/shared/morph.js";
import { work } from "/static/shared/work.js";

// `box` has the parts of progress.html. This returns what stops the work for good.
export function showReview(box, fight, fields, atOnce = true) {
  const part = (name) => box.querySelector(`[data-${name}]`);
  let stop;

  function tell(status, state) {
    part("status").textContent = status;
    part("stop").hidden = state !== "working";
    part("begin").hidden = state !== "stopped";
    box.dataset.state = state;
  }

  function heard({ status, html, done, error }) {
    if (html) part("result").replaceChildren(...parse(html).body.childNodes);
    if (done) tell(error ?? "", error ? "stopped" : "done");
    else if (status) tell(status, "working");
    dispatchEvent(new CustomEvent("reviewed", { detail: { complete: done && !error } }));
  }

  function begin() {
    tell("Working out the review…", "working");
    stop = work(`/fights/${fight}/review`, fields, heard);
  }

  part("begin").onclick = () => (begin(), part("stop").focus());
  part("stop").onclick = () => (stop(), tell("Stopped.", "stopped"), part("begin").focus());
  if (atOnce) begin();
  else tell("", "stopped");
  return () => stop?.();
}
