// What this browser keeps between visits. Where it blocks storage, that lasts as long as the page.
// This is a classic script, since the theme and the entrance need it before anything is drawn.
try {
  globalThis.kept = localStorage ?? {};
} catch {
  globalThis.kept ??= {};
}
