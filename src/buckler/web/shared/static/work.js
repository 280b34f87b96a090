// Long work on the server, which reports as it goes and stops when its socket is closed.

export const wantsForecasts = () => kept.forecast !== "off";

// The last message has `done`, and `lost` if the server went away. This returns what stops it.
export function work(path, fields, onMessage) {
  const query = new URLSearchParams({ ...fields, token: kept.token });
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}${path}?${query}`);
  const stop = () => {
    socket.onmessage = socket.onclose = null;
    if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
    else socket.close();
  };
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.done) stop();
    onMessage(message);
  };
  socket.onclose = () =>
    onMessage({ done: true, lost: true, error: "The server stopped answering." });
  return stop;
}

export const warmUp = () => (wantsForecasts() ? work("/warm-up", {}, () => {}) : null);
