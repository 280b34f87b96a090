// An intent is one thing that a person means to do. It has one key, by which the server knows it
// however often it is sent, and pressing again while it is on its way adds nothing.

import { clearProblems, showRefusal } from "./forms.js";
import { toast } from "./notices.js";
import { enqueue } from "./queue.js";
import { isStalled } from "./server.js";

const DOUBLE_TAP = { ms: 350, pixels: 30 };
const underWay = new Set();

export const isSending = () => underWay.size > 0;

// `meaning` is any JSON that tells one intent from another. `job` is given the key.
export function intend(source, meaning, job) {
  const meant = JSON.stringify(meaning);
  if (underWay.has(meant)) return;
  if (isSending() && isStalled()) {
    return toast("That was not done, since the thing before it had not got through.", "unused");
  }
  underWay.add(meant);
  enqueue(async () => {
    clearProblems(document);
    try {
      await job(crypto.getRandomValues(new Uint32Array(4)).join("-"));
    } catch (refusal) {
      dispatchEvent(new Event("refused"));
      showRefusal(source, refusal);
    } finally {
      underWay.delete(meant);
    }
  });
}

// Leaving the page would drop what has not got through.
addEventListener("beforeunload", (event) => {
  if (isSending() && isStalled()) event.preventDefault();
});

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

// Not every browser counts taps as it counts clicks.
let lastTouch, tappedTwice;
addEventListener("pointerdown", (touch) => {
  tappedTwice =
    touch.pointerType === "touch" &&
    touch.timeStamp - lastTouch?.timeStamp < DOUBLE_TAP.ms &&
    Math.hypot(touch.x - lastTouch.x, touch.y - lastTouch.y) < DOUBLE_TAP.pixels;
  lastTouch = touch;
});

// The second click of a double click would land on whatever the first one brought up.
let onButton;
for (const type of ["mousedown", "click"]) {
  addEventListener(
    type,
    (event) => {
      const button = event.target.closest("button, .card");
      const again = event.detail > 1 || (event.detail && tappedTwice);
      if (!again && event.detail) onButton = Boolean(button);
      if (again && (button || onButton)) swallow(event);
      else if (type === "click" && button?.dataset.confirm) {
        if (!confirm(button.dataset.confirm)) swallow(event);
      }
    },
    { capture: true },
  );
}

// Nor may a key that is held down press a button again and again.
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && !event.target.matches("textarea")) {
    event.preventDefault();
  }
});
