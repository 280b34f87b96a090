// The hints that this browser has dismissed. This runs before the page is drawn, so none flashes.
{
  const root = document.documentElement;
  root.dataset.dismissed = kept.dismissed ?? "";

  addEventListener("click", ({ target }) => {
    const hint = target.closest("[data-dismiss]")?.dataset.dismiss;
    if (!hint) return;
    kept.dismissed = root.dataset.dismissed = `${kept.dismissed ?? ""} ${hint}`;
    // Enter goes on with the fight, as it did before the click.
    document.querySelector("#center [data-focus]")?.focus({ preventScroll: true });
  });
}
