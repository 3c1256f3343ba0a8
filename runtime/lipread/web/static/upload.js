// Reading videos that are chosen, or dropped anywhere on the page.

import { $, element, percent, sentence, setText } from "./dom.js";
import { post } from "./requests.js";

let limit = Infinity;

export function setUploadLimit(bytes) {
  limit = bytes;
}

function describe({ word, confidence, candidates }) {
  if (word !== null) return [word, `${percent(confidence)} sure`];
  if (!candidates.length) return ["No word", "the mouth did not move"];
  return ["Not sure", `nearest is “${candidates[0].word}”`];
}

async function read(file) {
  if (file.size > limit) throw new Error(`larger than ${limit / 1e6} MB; cut it to one word`);
  return (await post("read", file)).json();
}

async function readAll(files) {
  const items = files.map((file) => element("li", {}, `“${file.name}”: reading…`));
  $("uploads").replaceChildren(...items);
  $("uploads").scrollIntoView({ block: "nearest" });
  for (const [index, file] of files.entries()) {
    try {
      const [word, note] = describe(await read(file));
      items[index].replaceChildren(element("strong", { dir: "auto" }, word), `“${file.name}”: ${note}`);
    } catch (error) {
      items[index].className = "bad";
      setText(items[index], `“${file.name}”: ${sentence(error.message)}`);
    }
    items[index].scrollIntoView({ block: "nearest" });
  }
}

$("file").onchange = () => {
  readAll([...$("file").files]);
  $("file").value = ""; // Or choosing the same file again would do nothing.
};
// A near miss would otherwise replace the page with the video.
document.ondragover = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  $("drop").classList.add("over");
};
document.ondragleave = () => $("drop").classList.remove("over");
document.ondrop = (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  $("drop").classList.remove("over");
  if ($("drop").offsetParent && !$("word").open) readAll([...event.dataTransfer.files]);
};
