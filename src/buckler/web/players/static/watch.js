import { morph, parse } from "/static/shared/morph.js";
import { speak } from "/static/shared/notices.js";
import { follow } from "/static/shared/server.js";

const board = document.getElementById("board");
const said = () => [...board.querySelectorAll(".entry:first-child > p, [data-speak]")];
const news = () => said().reverse().map((part) => part.textContent).join(" ");

const line = () => `${location.pathname}/live`;

follow(line, (html) => {
  const before = news();
  morph(board, parse(html).getElementById("board"));
  if (news() !== before) speak(news());
});
