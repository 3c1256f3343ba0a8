// One word's dialog: its name, sentence, recording, role and alarm, and each take as a film.

import { $, ask, button, element, render, setText } from "./dom.js";
import { askWhichWord } from "./naming.js";
import { act, complain, poll } from "./requests.js";

const FIELDS = { say: "say", role: "role", alarm: "alarm-word", play: "recording" };

let words = [];
let open; // The word in the dialog. Null stands for the examples of what to ignore.
let shownAtFirst;

export const nameOf = (word) => (word === null ? "what to ignore" : `“${word}”`);
const entry = () => words.find(({ word }) => word === open);
const query = () => (open === null ? "" : `?${new URLSearchParams({ word: open })}`);
const typed = () => ({ say: $("say").value || null, role: $("role").value || null, alarm: $("alarm-word").checked });

export function openWord(word) {
  open = word;
  setText("word-title", word === null ? "What to ignore" : nameOf(word));
  $("meaning").hidden = word === null;
  if (word !== null) {
    const { say, role, alarm, fixed } = entry();
    [$("name").value, $("say").value, $("role").value, $("alarm-word").checked] = [word, say ?? "", role ?? "", alarm];
    for (const [key, id] of Object.entries(FIELDS)) $(id).disabled = fixed.includes(key);
    $("fixed").hidden = !fixed.length;
    shownAtFirst = typed();
  }
  render("films", null, () => []);
  $("word").showModal();
  complain("");
  refresh();
}

export function showWord(list) {
  words = list.words;
  if ($("word").open) refresh();
}

async function refresh() {
  const [word, { recording, fixed } = {}] = [open, entry()];
  setText("recorded", recording ? "This word has a recording." : "");
  $("no-recording").hidden = !recording || fixed.includes("play");
  try {
    const takes = await (await poll(`takes${query()}`)).json();
    if (word === open) render("films", takes, () => takes.map(filmRow), "takes-title");
  } catch (error) {
    complain(error.message);
  }
}

function filmRow({ id, seconds, resembles, confirmed }, index) {
  const name = `take ${index + 1}`;
  const film = element("img", { src: `/api/takes/${encodeURIComponent(id)}.jpg`, alt: `The mouth in ${name}`, loading: "lazy" });
  film.style.animationDuration = `${seconds}s`;
  film.onerror = () => ($("films").shown = null); // The next refresh tries again.
  const others = words.map(({ word }) => word).filter((word) => word !== open);
  const move = () => askWhichWord(`Move ${name} to…`, others, (word) => act("take/move", { id, word }));
  const forget = async () => {
    if (await ask(`Delete ${name}?`, "You can undo it for a minute.", "Delete")) act("take/forget", { id });
  };
  return element(
    "li",
    { className: resembles ? "odd" : "" },
    film,
    element("span", {}, `Take ${index + 1}${confirmed ? ", from a “yes”" : ""}`),
    resembles && element("span", { className: "warn" }, `Looks like “${resembles}”`),
    element(
      "div",
      { className: "row" },
      button("Move", move, { ariaLabel: `Move ${name}` }),
      button("Delete", forget, { ariaLabel: `Delete ${name}` }),
    ),
  );
}

$("meaning").onsubmit = async (event) => {
  event.preventDefault();
  const changed = Object.entries(typed()).filter(([key, value]) => value !== shownAtFirst[key]);
  if (changed.length && !(await act("meaning", { word: open, ...Object.fromEntries(changed) }))) return;
  if ($("name").value === open || (await act("rename", { word: open, to: $("name").value }))) $("word").close();
};
$("recording").onchange = async ({ target }) => {
  const [file] = target.files;
  const replaces = () => ask("Replace the recording?", "The old one is deleted for good.", "Replace");
  if (file && (!entry()?.recording || (await replaces()))) await act(`recording${query()}`, file);
  target.value = "";
};
$("no-recording").onclick = async () => {
  if (await ask("Delete the recording?", "This cannot be undone.", "Delete")) act("recording/forget", { word: open });
};
