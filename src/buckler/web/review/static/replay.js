// Stepping through a replay. This is a classic script, since the recap carries it inside itself.
addEventListener("DOMContentLoaded", () => {
  for (const part of document.querySelectorAll("[data-scripted]")) part.hidden = false;
  const replay = document.getElementById("replay");
  if (!replay) return;
  const frames = [...replay.querySelector(".frames").children];
  const [figures, strips] = ["figures", "strips"].map(
    (name) => replay.querySelector(`[data-${name}]`).content.children,
  );
  const slider = replay.querySelector("[type=range]");
  const numberIn = (address) => /#moment-(\d+)$/.exec(address)?.[1];
  replay.classList.add("stepping");

  function markChart() {
    for (const link of document.querySelectorAll(".plot a:not(.turning)")) {
      link.classList.toggle("shown", numberIn(link.getAttribute("href")) === slider.value);
    }
  }

  function show(number) {
    slider.value = number; // which keeps it in range
    const frame = frames[slider.value];
    replay.querySelector(".story.shown")?.classList.remove("shown");
    frame.classList.add("shown");
    const board = frame.dataset.board.split(" ").filter(Boolean).map((each) => {
      const figure = figures[each].cloneNode(true);
      if (each === frame.dataset.current) figure.setAttribute("aria-current", "true");
      return figure;
    });
    replay.querySelector(".combatants").replaceChildren(...board);
    replay.querySelector("[data-ground]").replaceWith(strips[frame.dataset.strip].cloneNode(true));
    const where = `${frame.dataset.round} · step ${slider.value} of ${slider.max}`;
    replay.querySelector("[data-where]").textContent = where;
    slider.setAttribute("aria-valuetext", where);
    markChart();
    replay.dispatchEvent(new Event("stepped"));
  }

  function pick(number) {
    show(number);
    replay.focus({ preventScroll: true });
    replay.scrollTo(0, 0);
    const { top } = replay.getBoundingClientRect();
    if (top < 0 || top > innerHeight / 2) replay.scrollIntoView();
  }

  addEventListener("click", (event) => {
    const number = numberIn(event.target.closest("a")?.getAttribute("href"));
    const step = event.target.closest("[data-step]")?.dataset.step;
    if (step) show(+slider.value + +step);
    if (!number) return;
    event.preventDefault();
    pick(number);
  });
  addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step && event.target !== slider && !event.altKey && !event.metaKey) show(+slider.value + step);
  });
  slider.addEventListener("input", () => show(slider.value));
  addEventListener("reviewed", markChart);
  if (numberIn(location.hash)) pick(numberIn(location.hash));
  else show(0);
});
