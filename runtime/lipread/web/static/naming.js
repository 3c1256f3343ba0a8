// Asks which word something was. The dialog stays, with what was typed, until `save` succeeds.

import { $, button, setText } from "./dom.js";
import { complain } from "./requests.js";

export function askWhichWord(title, choices, save) {
  const choose = async (word) => (await save(word)) && $("naming").close();
  setText("naming-title", title);
  $("choices").replaceChildren(...choices.map((word) => button(word, () => choose(word))));
  $("meant").value = "";
  $("no-word").onclick = () => choose(null);
  $("other").onsubmit = (event) => {
    event.preventDefault();
    choose($("meant").value);
  };
  $("naming").showModal();
  complain("");
}
