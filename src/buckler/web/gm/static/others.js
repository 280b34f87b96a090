// "Others too", in a combatant's form: what is done under `data-for-others` goes to them as well.

export function withOthers(source, action) {
  const ticks = source.closest("[data-for-others]") && document.querySelector("[data-others]");
  const others = ticks ? new FormData(ticks).getAll("other") : [];
  return others.length ? { ...action, who: [action.who, ...others] } : action;
}
