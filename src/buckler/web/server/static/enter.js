// A browser can't put a token on the request for a page, so this asks again with it.
// Storage, unlike a cookie, belongs to one port.
{
  const { dataset } = document.currentScript;
  const url = new URL(location);
  if ("linked" in dataset) kept.token = url.searchParams.get("token");
  // Where storage is blocked, only the address can keep the token.
  if (kept instanceof Storage) url.searchParams.delete("token");
  history.replaceState(null, "", url);

  const request = new XMLHttpRequest();
  // Waiting for the answer lets the page load, focus and scroll as any other does.
  request.open("GET", url, "slow" in dataset);
  request.setRequestHeader("Authorization", `Bearer ${kept.token}`);
  request.setRequestHeader("Accept", "text/html");
  const showText = (text) => {
    document.write("<pre></pre>");
    document.querySelector("pre").textContent = text;
  };
  request.onerror = () =>
    showText("The table’s server isn’t answering. Reload to try again.");
  request.onload = () => {
    if (request.getResponseHeader("Content-Type")?.startsWith("text/html")) {
      document.write(request.responseText);
      // The report runs no script of its own.
      if (kept.theme) document.documentElement.dataset.theme = kept.theme;
    } else showText(request.responseText);
  };
  request.onloadend = () => document.close();
  request.send();
}
