// Bring part of the page up to date in place, so that focus, scrolling and typing survive.

import { placeless, restore } from "./edits.js";
import { localTimes } from "./times.js";
import { mindingDice } from "./typed_dice.js";

export function parse(html) {
  return localTimes(new DOMParser().parseFromString(html, "text/html"));
}

export function morph(old, fresh) {
  mindingDice(old, () => update(old, fresh));
  restore(old);
}

function update(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.hasAttribute("data-keep") || old.isEqualNode(fresh)) return;
  copyAttributes(old, fresh);
  let at = old.firstChild;
  for (const wanted of [...fresh.childNodes]) {
    const match = find(at, wanted);
    if (!match) {
      old.insertBefore(wanted, at);
      continue;
    }
    // Dropping what lies between leaves the match unmoved, and so in focus.
    while (at !== match) at = drop(at);
    at = match.nextSibling;
    update(match, wanted);
  }
  while (at) at = drop(at);
}

function drop(node) {
  const next = node.nextSibling;
  if (!node.matches?.("[data-mine]")) node.remove();
  return next;
}

function identity(element) {
  const field = element.matches("label") ? element.querySelector("[name]") : element;
  if (element.matches("[data-face]")) return "a die";
  const name = placeless(field?.getAttribute("name") ?? "");
  const { row, do: action } = element.dataset;
  const mark = element.getAttribute("id") ?? row ?? action ?? (name || element.classList[0]);
  return `${element.nodeName} ${mark}`;
}

function find(from, wanted) {
  if (wanted.nodeType === Node.TEXT_NODE) return from?.nodeType === Node.TEXT_NODE ? from : null;
  const sought = identity(wanted);
  for (let node = from; node; node = node.nextSibling) {
    if (node.nodeType === Node.ELEMENT_NODE && identity(node) === sought) return node;
  }
  return null;
}

function copyAttributes(old, fresh) {
  const users = (name) => name === "data-mine" || (name === "open" && old.matches("details"));
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !users(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !users(name)) old.setAttribute(name, value);
  }
}
