// The server writes times in UTC, and a person reads them in their own.

export function localTimes(area) {
  for (const time of area.querySelectorAll("time[datetime]")) {
    const timeStyle = "seconds" in time.dataset ? "medium" : "short";
    const format = { dateStyle: "medium", timeStyle };
    time.textContent = new Date(time.dateTime).toLocaleString(undefined, format);
  }
  return area;
}
