// Bring part of the page up to date in place, so that focus, scrolling and typing survive.
// A browser keeps what was typed in a field even when its `value` attribute changes.

export function parse(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

export function morph(old, fresh) {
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
    morph(match, wanted);
  }
  while (at) at = drop(at);
}

function drop(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

function identity(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  const field = node.matches("label") ? node.querySelector("[name]") : node;
  return [node.nodeName, node.getAttribute("id"), field?.getAttribute("name")].join();
}

function find(from, wanted) {
  const sought = identity(wanted);
  const searches = wanted.nodeType === Node.ELEMENT_NODE && !sought.endsWith(",,");
  for (let node = from; node; node = node.nextSibling) {
    if (identity(node) === sought) return node;
    if (!searches && (node.nodeType === Node.ELEMENT_NODE || !wanted.attributes)) break;
  }
  return null;
}

function copyAttributes(old, fresh) {
  const users = (name) => name === "open" && old.matches("details");
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !users(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value && !users(name)) old.setAttribute(name, value);
  }
}
