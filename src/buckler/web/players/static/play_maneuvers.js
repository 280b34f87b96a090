// A maneuver takes fewer orders than an attack, so a seat's form shows only those that apply.

function fit() {
  const form = document.querySelector("form[data-do=declare]");
  if (!form) return;
  const chosen = form.elements["orders.maneuver"]?.value;
  let unused = [];
  for (const about of form.querySelectorAll("[data-maneuver]")) {
    about.hidden = about.disabled = about.dataset.maneuver !== chosen;
    if (!about.hidden) unused = about.dataset.unused.split(" ");
  }
  for (const field of form.querySelectorAll("select")) {
    field.disabled = field.closest("label").hidden = unused.includes(field.name);
  }
  const does = chosen ? `Try to ${chosen.replaceAll("_", " ")}` : "Attack";
  form.querySelector("[data-declare]").textContent = does;
}

addEventListener("input", fit);
addEventListener("redrawn", fit);
fit();
