// Telling the user how things stand: aloud, in a passing toast, or in a banner that stays.

const TOAST_SECONDS = 8;
const [toastBox, bannerBox] = ["toast", "offline"].map((id) => document.getElementById(id));
const [toasts, banners, timers] = [{}, {}, {}];

export function speak(text) {
  document.getElementById("spoken").textContent = text;
}

function write(box, text) {
  if (box.textContent !== text) box.textContent = text;
}

// A toast replaces only the last of its own kind, so that news can't hide a warning.
export function toast(text, kind = "news") {
  toasts[kind] = text;
  write(toastBox, Object.values(toasts).filter(Boolean).join("\n"));
  clearTimeout(timers[kind]);
  if (text) timers[kind] = setTimeout(toast, TOAST_SECONDS * 1000, "", kind);
}

// It stays until the same `cause` gives no text.
export function banner(cause, text) {
  banners[cause] = text;
  write(bannerBox, banners.request || banners.line || "");
}

// Whatever was shown last is on top, so they are shown again over each dialog.
export function raiseNotices() {
  for (const box of [toastBox, bannerBox]) {
    box.togglePopover(false);
    box.togglePopover(true);
  }
}

raiseNotices();
