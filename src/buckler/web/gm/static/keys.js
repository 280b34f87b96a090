// Shortcuts. Each is declared on its control, as `data-key`, so a key does just what a click does.

import { board, focusCenter } from "./board.js";
import { dialog, dismiss } from "./dialog.js";
import { nameOf } from "/static/shared/forms.js";
import { speak, toast } from "/static/shared/notices.js";
import { isBusy } from "/static/shared/queue.js";
import { isStalled } from "/static/shared/server.js";
import { letGo, tokenKey } from "./strip.js";

const TYPING = "input:not([type=radio], [type=checkbox]), textarea";
const ENDS_TYPING = new Set(["Enter", "Escape"]);
const ARROW = /^Arrow/;
const enabled = () => kept.keys !== "off";

// An order is a number, so a letter there is meant for the rest of the attack.
const leavesOrder = (field, key) => field.matches(".orders *") && /^[a-z]$/i.test(key);

const runsOn = (key) =>
  key.length === 1 ? key !== " " : Boolean(board.querySelector(`.steps [data-key="${key}"]`));

function stepThroughOrder(step) {
  const names = [...board.querySelectorAll(".combatant .name")];
  const from = [document.activeElement, board.querySelector("[aria-current] .name")]
    .map((name) => names.indexOf(name))
    .find((index) => index >= 0);
  names.at(from === undefined ? 0 : (from + step) % names.length)?.focus();
}

function use(control) {
  if (control.matches("select")) {
    const open = [...control.options].filter((option) => !option.disabled);
    (open.find((option) => option.index > control.selectedIndex) ?? open[0]).selected = true;
    control.dispatchEvent(new Event("input", { bubbles: true }));
    speak(`${nameOf(control)}: ${control.selectedOptions[0].text}`);
  } else if (control.matches(TYPING)) {
    control.focus();
    control.select();
  } else if (control.matches("[data-token]")) {
    control.focus();
  } else {
    if (control.matches("[type=radio]")) control.focus();
    control.click();
  }
}

// Whether the key meant something here.
function shortcut(key) {
  const focused = document.activeElement;
  const inField = focused.matches(`${TYPING}, select`);
  if (dialog.open) {
    if (key !== "Escape") return false;
    dismiss();
  } else if (key === "Enter" && focused.matches("select, [type=radio]")) {
    focused.form.requestSubmit();
  } else if ((key === "Enter" && focused.matches("#center")) || (key === "Escape" && inField)) {
    focusCenter();
  } else if (focused.matches("[data-token]") && key === "Escape") {
    letGo();
    focusCenter();
  } else if (focused.matches("[data-token]") && ARROW.test(key)) {
    return tokenKey(focused, key);
  } else if ((key.length === 1 || ARROW.test(key)) && !enabled()) {
    return false;
  } else if (focused.matches(TYPING)) {
    return leavesOrder(focused, key) && press(key, focused.form);
  } else if (focused.matches("select")) {
    return press(key, focused.form);
  } else if (/^[jk]$/i.test(key)) {
    stepThroughOrder(key.toLowerCase() === "j" ? 1 : -1);
  } else {
    return press(key, board);
  }
  return true;
}

function press(key, area) {
  const wanted = key.length === 1 ? key.toLowerCase() : key;
  const control = [...area.querySelectorAll("[data-key]")].find((c) => c.dataset.key === wanted);
  if (control) use(control);
  return Boolean(control);
}

// Keys that come faster than the server's answers wait here, and are then played in order.
const ahead = [];

function replay(key) {
  const focused = document.activeElement;
  if (key instanceof Element) return key.isConnected && key.click();
  if (shortcut(key)) return;
  if (key === "Enter") {
    if (focused.matches("input")) focused.form.requestSubmit();
    else focused.click();
  } else if (focused.matches(TYPING) && !ARROW.test(key)) {
    const { selectionStart, selectionEnd } = focused;
    const erases = key === "Backspace";
    const from = erases && selectionStart === selectionEnd ? selectionStart - 1 : selectionStart;
    focused.setRangeText(erases ? "" : key, Math.max(0, from), selectionEnd, "end");
    focused.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

// A click waits behind them, or it could roll before the dice typed ahead were in their boxes.
board.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button || !ahead.length || !event.isTrusted) return;
  event.preventDefault();
  event.stopPropagation();
  ahead.push(button);
});

// Typing goes straight to its field, unless that field's form is on its way out.
let submitted = false;
addEventListener("submit", () => (submitted = true));

addEventListener("idle", () => {
  submitted = false;
  while (ahead.length && !isBusy()) replay(ahead.shift());
});

addEventListener("keydown", (event) => {
  const { key, target } = event;
  const typing = target.matches(TYPING);
  const direct = typing && !submitted && !ENDS_TYPING.has(key) && !leavesOrder(target, key);
  if (event.altKey || event.isComposing) return;
  if (event.ctrlKey || event.metaKey) {
    if (typing || dialog.open || !/^[zy]$/i.test(key)) return;
    event.preventDefault();
    const back = key.toLowerCase() === "z" && !event.shiftKey;
    if (!event.repeat) board.querySelector(back ? "#undo" : "#redo").click();
  } else if (event.repeat && (key === "Enter" || (!typing && runsOn(key)))) {
    // A key held down must not run through the fight.
    event.preventDefault();
  } else if (ahead.length || (isBusy() && !direct)) {
    const moves = ARROW.test(key) && !typing && board.querySelector("#ground");
    if (key.length > 1 && !ENDS_TYPING.has(key) && key !== "Backspace" && !moves) return;
    event.preventDefault();
    ahead.push(key);
    if (isStalled()) dropAhead();
  } else if (shortcut(key)) {
    event.preventDefault();
  }
});

// Keys pressed for an action that then failed would land on the wrong thing.
addEventListener("refused", () => (ahead.length = 0));

// Nor may a key confirm cards that another tab changed after it was pressed.
addEventListener("overtaken", () => {
  const at = ahead.findIndex((key) => key === "Enter" || key instanceof Element);
  if (at < 0) return;
  ahead.length = at;
  toast("The fight has just changed elsewhere. Check, and try again.", "problem");
});

// Whoever gets no answer presses again, and doesn't mean it twice.
function dropAhead() {
  if (ahead.length) toast("The keys that you pressed while waiting were not used.", "unused");
  ahead.length = 0;
}
addEventListener("stalled", dropAhead);

addEventListener("opened", () => {
  const box = dialog.querySelector("[data-keys-switch]");
  if (!box) return;
  box.checked = enabled();
  box.onchange = () => (kept.keys = box.checked ? "on" : "off");
});
