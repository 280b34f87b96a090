// Moving tokens on the strip: by dragging, by picking one and then a place, or by the arrow keys.

import { board } from "./board.js";

const DRAG_PIXELS = 6; // a hand that clicks moves less than this
const SCROLL = { edge: 30, pixels: 12 };

const tokens = () => [...board.querySelectorAll("[data-token]")];
const placeOf = (element) => element?.closest("[data-place]");
const placeUnder = ({ clientX, clientY }) => placeOf(document.elementFromPoint(clientX, clientY));
const pickedToken = () => tokens().find(({ dataset }) => dataset.token === picked);

let send, picked, drag;

function pick(identity) {
  picked = identity;
  for (const token of tokens()) token.ariaPressed = token.dataset.token === picked;
}

function put(token, place) {
  pick(undefined);
  if (!place || place === placeOf(token)) return;
  send(token, { do: "place", who: token.dataset.token, at: place.dataset.place });
}

// A token that has moved is drawn anew, and the keys go on with it.
export function refocus({ dataset }) {
  tokens().find((token) => token.dataset.token === dataset.token)?.focus();
}

// Whether the key meant something to the token that has the focus.
export function tokenKey(token, key) {
  const [place, all] = [placeOf(token), tokens()];
  if (key === "ArrowLeft") put(token, place.previousElementSibling);
  else if (key === "ArrowRight") put(token, place.nextElementSibling);
  else if (key === "ArrowUp") all.at(all.indexOf(token) - 1).focus();
  else if (key === "ArrowDown") all[(all.indexOf(token) + 1) % all.length].focus();
  else return false;
  return true;
}

export const letGo = () => pick(undefined);

function markOver(over) {
  for (const place of board.querySelectorAll("[data-place]")) {
    place.toggleAttribute("data-over", place === over);
  }
}

function follow(pointer) {
  if (!drag.copy) {
    pick(undefined);
    drag.copy = document.body.appendChild(drag.token.cloneNode(true));
    drag.copy.classList.add("dragged");
    drag.copy.inert = true;
  }
  Object.assign(drag.copy.style, { left: `${pointer.clientX}px`, top: `${pointer.clientY}px` });
  markOver(placeUnder(pointer));
  // A strip that is wider than the screen scrolls as a token nears its edge.
  const strip = board.querySelector(".strip");
  const { left, right } = strip.getBoundingClientRect();
  const way = (pointer.clientX > right - SCROLL.edge) - (pointer.clientX < left + SCROLL.edge);
  strip.scrollBy(way * SCROLL.pixels, 0);
}

function endDrag() {
  drag?.copy?.remove();
  markOver(undefined);
  drag = undefined;
}

board.addEventListener("pointerdown", ({ target, button, clientX, clientY }) => {
  const token = target.closest("[data-token]");
  endDrag();
  if (token && button === 0) drag = { token, clientX, clientY };
});

addEventListener("pointermove", (pointer) => {
  if (!drag) return;
  const far = Math.hypot(pointer.clientX - drag.clientX, pointer.clientY - drag.clientY);
  if (drag.copy || far > DRAG_PIXELS) follow(pointer);
});

addEventListener("pointerup", (pointer) => {
  if (drag?.copy) put(drag.token, placeUnder(pointer));
  endDrag();
});

addEventListener("pointercancel", endDrag);

addEventListener("click", ({ target }) => {
  const token = target.closest("[data-token]");
  if (token) pick(token.dataset.token === picked ? undefined : token.dataset.token);
  else if (target.closest("[data-put]")) put(pickedToken(), placeOf(target));
  else if (picked) letGo();
});

addEventListener("redrawn", () => picked && pick(picked));

export const onPlacing = (sender) => (send = sender);
