// Talking to the server. Every request is safe to send twice, so each is sent until it is answered.

import { banner } from "./notices.js";

export const [NOT_FOUND, STALE] = [404, 409];
export const TRY_AGAIN_MS = 1500;
const FIRST_PAUSE_MS = 300;
const PATIENCE_MS = { first: 8_000, upload: 32_000, most: 64_000, afterNews: 2_000 };
const NOT_PASSED_ON = [502, 503, 504]; // what a proxy says when the table doesn't answer it
const UNREACHABLE = "The table’s server isn’t answering.";

export class Refusal extends Error {
  constructor(message, status = 0, problems = []) {
    super(message);
    Object.assign(this, { status, problems });
  }
}

// A request that was to be tried only once has gone unanswered.
export class Silence extends Error {}

const failing = new Set();

// Whether something that the person is waiting for has gone unanswered.
export const isStalled = () => [...failing].some(({ signal }) => !signal);

function showFailing() {
  const changes = [...failing].some(({ method }) => method);
  const promise = changes ? "Keep this page open: what you did will count once." : "Trying again…";
  banner("request", failing.size ? `${UNREACHABLE} ${promise}` : "");
}

// A word on the live line shows that the server is there, which ends any pause.
function pause(ms) {
  return new Promise((resolve) => {
    const over = new AbortController();
    const end = () => (over.abort(), resolve());
    setTimeout(end, ms);
    addEventListener("heard", end, { signal: over.signal });
  });
}

// The answer, or null. A dead connection may never fail by itself, so it gets `patience` ms.
async function attempt(url, options, patience) {
  const tried = new AbortController();
  const giveUpIn = (ms) => setTimeout(() => tried.abort(), ms);
  if (!options.signal) giveUpIn(patience);
  // News of a change comes with its answer, unless that answer was lost.
  if (options.method && patience === PATIENCE_MS.first) {
    addEventListener("heard", () => giveUpIn(PATIENCE_MS.afterNews), { signal: tried.signal });
  }
  try {
    const response = await fetch(url, { signal: tried.signal, ...options });
    const { ok, status, headers } = response;
    const bytes = await response.arrayBuffer();
    return NOT_PASSED_ON.includes(status) ? null : { ok, status, headers, bytes };
  } catch {
    options.signal?.throwIfAborted();
    return null;
  }
}

// One with a `signal` runs in the background, for as long as it takes or until that ends it.
async function request(url, { json, once, ...options } = {}) {
  options.headers = { Authorization: `Bearer ${kept.token}` };
  if (json !== undefined) {
    options.headers["Content-Type"] = "application/json";
    options = { method: "POST", body: JSON.stringify(json), ...options };
  }
  const first = options.body instanceof FormData ? PATIENCE_MS.upload : PATIENCE_MS.first;
  try {
    for (let tries = 0; ; tries++) {
      const patience = Math.min(first * 2 ** tries, PATIENCE_MS.most);
      const answer = await attempt(url, options, patience);
      if (answer) return accepted(answer, tries > 0 && options.method === "DELETE");
      if (once) throw new Silence(UNREACHABLE);
      failing.add(options);
      showFailing();
      if (!options.signal) dispatchEvent(new Event("stalled"));
      await pause(tries ? TRY_AGAIN_MS : FIRST_PAUSE_MS);
    }
  } finally {
    if (failing.delete(options)) showFailing();
  }
}

function accepted(answer, deletedBefore) {
  if (answer.ok || (deletedBefore && answer.status === NOT_FOUND)) return answer;
  const body = contents(answer);
  throw new Refusal(body.error ?? body, answer.status, body.problems);
}

function contents({ bytes, headers }) {
  const text = new TextDecoder().decode(bytes);
  return text && headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : text;
}

export const ask = async (url, options) => contents(await request(url, options));

// A plain link would go without the token.
export async function download(url, options) {
  const { bytes, headers } = await request(url, options);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: headers.get("Content-Type") }));
  link.download = decodeURIComponent(headers.get("Content-Disposition").split("''").at(-1));
  link.click();
}

// `onMessage` gets how things stand: at each change, and each time that the line is taken up again.
// The event "turned away" follows when the server will say no more.
export function follow(path, onMessage, gone = "This fight has been deleted.") {
  let socket, timer, wasStalled;
  const turnedAway = (reason) => {
    banner("line", reason);
    dispatchEvent(new Event("turned away"));
  };
  const connect = () => {
    clearTimeout(timer);
    if (socket) socket.onclose = null;
    socket?.close();
    socket = new WebSocket(location.origin.replace("http", "ws") + path());
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      dispatchEvent(new Event("heard"));
      if (message === null) {
        socket.onclose = null;
        return turnedAway(gone);
      }
      banner("line", "");
      onMessage(message);
    };
    socket.onclose = ({ reason }) => {
      if (reason) turnedAway(reason);
      else banner("line", `${UNREACHABLE} Trying again…`);
      tryLater();
    };
  };
  // Browsers make a socket that keeps failing wait up to a minute, so a plain request goes first.
  const tryAgain = () => {
    const signal = AbortSignal.timeout(PATIENCE_MS.first);
    fetch("/static/shared/buckler.svg", { signal }).then(connect, tryLater);
  };
  const tryLater = () => {
    clearTimeout(timer);
    timer = setTimeout(tryAgain, TRY_AGAIN_MS);
  };
  // A phone that has slept may hold a dead line without knowing it.
  document.addEventListener("visibilitychange", () => document.hidden || tryAgain());
  addEventListener("online", tryAgain);
  // So may one whose requests have just failed.
  addEventListener("stalled", () => (wasStalled = true));
  addEventListener("idle", () => {
    if (wasStalled) tryAgain();
    wasStalled = false;
  });
  connect();
}
