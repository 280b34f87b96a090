// A term explains itself when it is pointed at, focused or tapped. Its meaning is the glossary's.

const GAP = 6;
// A mouse that only crosses a term on its way to a button shows nothing.
const HOVER_MS = 250;

const tip = Object.assign(document.createElement("p"), { id: "meaning", popover: "manual" });
tip.setAttribute("role", "tooltip");
let glossary, wanted, hovering;

function hide() {
  clearTimeout(hovering);
  wanted?.removeAttribute("aria-describedby");
  wanted = undefined;
  tip.remove();
}

function place(term) {
  const [word, box] = [term.getBoundingClientRect(), tip.getBoundingClientRect()];
  const { clientWidth, clientHeight } = document.documentElement;
  const fitsBelow = word.bottom + GAP + box.height < clientHeight;
  tip.style.left = `${Math.max(GAP, Math.min(word.left, clientWidth - box.width - GAP))}px`;
  tip.style.top = `${fitsBelow ? word.bottom + GAP : word.top - GAP - box.height}px`;
}

async function show(term) {
  hide();
  if (!term) return;
  wanted = term;
  glossary ??= fetch("/help/terms.json").then((answer) => answer.json());
  // If the server doesn't answer, the next term asks again.
  const entry = (await glossary.catch(() => (glossary = undefined)))?.[term.dataset.term];
  if (!entry || wanted !== term || !term.isConnected) return;
  const name = Object.assign(document.createElement("b"), { textContent: `${entry.term}. ` });
  tip.replaceChildren(name, entry.meaning);
  // Screen readers pass over whatever is outside an open dialog.
  (term.closest("dialog") ?? document.body).append(tip);
  tip.showPopover();
  place(term);
  term.setAttribute("aria-describedby", tip.id);
}

const termAt = ({ target }) => target.closest?.("[data-term]");

addEventListener("pointerover", (event) => {
  const term = termAt(event);
  if (event.pointerType === "touch" || !term) return;
  clearTimeout(hovering);
  hovering = setTimeout(show, HOVER_MS, term);
});
addEventListener("pointerout", (event) => event.pointerType !== "touch" && termAt(event) && hide());
addEventListener("focusin", (event) => termAt(event) && show(termAt(event)));
addEventListener("focusout", (event) => termAt(event) && hide());

// A click in a card's label moves the focus and clicks again, so the meaning waits for that.
addEventListener("click", (event) => (termAt(event) ? setTimeout(show, 0, termAt(event)) : hide()));

addEventListener(
  "keydown",
  (event) => {
    // Escape closes the meaning first, and only then whatever is under it.
    if (event.key === "Escape" && tip.isConnected) {
      event.preventDefault();
      event.stopPropagation();
    }
    hide();
  },
  true,
);
addEventListener("scroll", () => tip.isConnected && place(wanted), true);
addEventListener("redrawn", () => wanted && !wanted.isConnected && hide());
