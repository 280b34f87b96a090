// Loaded before the page is drawn, so that a chosen theme never flashes the other.
{
  const root = document.documentElement;
  if (kept.theme) root.dataset.theme = kept.theme;

  addEventListener("click", (event) => {
    if (!event.target.closest("[data-theme-switch]")) return;
    const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const wanted = (root.dataset.theme ?? usual) === "dark" ? "light" : "dark";
    root.dataset.theme = wanted;
    // Choosing the system's own theme goes back to following it.
    if (wanted === usual) delete kept.theme;
    else kept.theme = wanted;
  });
}
