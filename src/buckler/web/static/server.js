// Talking to the server, and telling the user how it went.

const RETRY_DELAYS = [300, 1000, 2500];
const TOAST_SECONDS = 6;
const UNREACHABLE = "The table’s server isn’t answering.";

export class Refusal extends Error {
  constructor(message, status = 0, problems = []) {
    super(message);
    Object.assign(this, { status, problems });
  }
}

// Every request is safe to send twice, so one that gets no answer is sent again.
export async function ask(url, { json, ...options } = {}) {
  if (json !== undefined) {
    const headers = { "Content-Type": "application/json" };
    options = { method: "POST", headers, body: JSON.stringify(json), ...options };
  }
  for (const delay of [...RETRY_DELAYS, null]) {
    let response, text;
    try {
      response = await fetch(url, options);
      text = await response.text();
    } catch (error) {
      if (options.signal?.aborted) throw error;
      if (delay) await new Promise((resolve) => setTimeout(resolve, delay));
      continue;
    }
    const isJson = text && response.headers.get("Content-Type")?.includes("json");
    const body = isJson ? JSON.parse(text) : text;
    if (response.ok) return body;
    throw new Refusal(body.error ?? body, response.status, body.problems);
  }
  throw new Refusal(`${UNREACHABLE} Start it again, and this page will catch up.`);
}

// A browser has few connections to one server, so a tab that is out of sight gives its own up.
export function follow(url, onMessage) {
  const offline = document.getElementById("offline");
  let source, timer;
  const connect = () => {
    clearTimeout(timer);
    source?.close();
    if (document.hidden) return;
    source = new EventSource(url);
    source.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      offline.textContent = message === null ? "This fight has been deleted." : "";
      if (message === null) source.close();
      else onMessage(message);
    };
    source.onerror = () => {
      offline.textContent =
        source.readyState === EventSource.CLOSED
          ? "This page is no longer live. Reload it to see why."
          : `${UNREACHABLE} Trying again…`;
      source.close();
      timer = setTimeout(connect, 1500);
    };
  };
  document.addEventListener("visibilitychange", connect);
  connect();
}

export function speak(text) {
  document.getElementById("spoken").textContent = text;
}

let toastTimer;
export function toast(text) {
  const box = document.getElementById("toast");
  box.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.textContent = ""), TOAST_SECONDS * 1000);
}
