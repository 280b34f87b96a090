// Talking to the server, and telling the user how it went.

const RETRY_DELAYS = [300, 1000, 2500];
const TOAST_SECONDS = 6;
const UNREACHABLE = "The table’s server isn’t answering.";
export const TRY_AGAIN_MS = 1500;

export class Refusal extends Error {
  constructor(message, status = 0, problems = []) {
    super(message);
    Object.assign(this, { status, problems });
  }
}

// One for each intent, so that the server can tell a request that is sent again.
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

// Every request is safe to send twice, so one that gets no answer is sent again.
async function request(url, { json, ...options } = {}) {
  const headers = { Authorization: `Bearer ${localStorage.token}` };
  if (json !== undefined) {
    headers["Content-Type"] = "application/json";
    options = { method: "POST", body: JSON.stringify(json), ...options };
  }
  for (const delay of [...RETRY_DELAYS, null]) {
    let response, bytes;
    try {
      response = await fetch(url, { headers, ...options });
      bytes = await response.arrayBuffer();
    } catch (error) {
      if (options.signal?.aborted) throw error;
      if (delay) await new Promise((resolve) => setTimeout(resolve, delay));
      continue;
    }
    const answer = { bytes, headers: response.headers };
    if (response.ok) return answer;
    const body = contents(answer);
    throw new Refusal(body.error ?? body, response.status, body.problems);
  }
  throw new Refusal(`${UNREACHABLE} Start it again, and this page will catch up.`);
}

function contents({ bytes, headers }) {
  const text = new TextDecoder().decode(bytes);
  return text && headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : text;
}

export const ask = async (url, options) => contents(await request(url, options));

// A plain link would go without the token.
export async function download(url) {
  const { bytes, headers } = await request(url);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: headers.get("Content-Type") }));
  link.download = decodeURIComponent(headers.get("Content-Disposition").split("''").at(-1));
  link.click();
}

// `onMessage` gets how things stand: at each change, and each time that the line is taken up again.
export function follow(path, onMessage, gone = "This fight has been deleted.") {
  const offline = document.getElementById("offline");
  let socket, timer;
  const connect = () => {
    clearTimeout(timer);
    if (socket) socket.onclose = null;
    socket?.close();
    socket = new WebSocket(location.origin.replace("http", "ws") + path());
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      offline.textContent = message === null ? gone : "";
      if (message === null) socket.onclose = null;
      else onMessage(message);
    };
    socket.onclose = ({ reason }) => {
      offline.textContent = reason || `${UNREACHABLE} Trying again…`;
      tryLater();
    };
  };
  // Browsers make a socket that keeps failing wait up to a minute, so a plain request goes first.
  const tryAgain = () => fetch("/static/buckler.svg").then(connect, tryLater);
  const tryLater = () => {
    clearTimeout(timer);
    timer = setTimeout(tryAgain, TRY_AGAIN_MS);
  };
  // A phone that has slept may hold a dead line without knowing it.
  document.addEventListener("visibilitychange", () => document.hidden || tryAgain());
  addEventListener("online", tryAgain);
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
