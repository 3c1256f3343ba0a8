// The vocabulary: how reliable each word is, more takes, and forgetting.

import { teach } from "./lesson.js";
import { $, act, button, counted, element, request, sentence, setText } from "./shared.js";

const MORE_TAKES = 3;
const TONES = { reliable: "good", fair: "warn", unreliable: "bad", unchecked: "quiet" };

let shownEdition;
let loading = false;

export async function followWords(edition) {
  if (loading || edition === shownEdition) return;
  [loading, shownEdition] = [true, edition];
  try {
    show(await (await request("words")).json());
  } catch (error) {
    setText("vocabulary", sentence(error.message));
  }
  loading = false;
}

function show({ words, alike, ignored, profile, active, built_in, built_in_words }) {
  $("choice").hidden = !(built_in_words.length && words.length);
  $(built_in ? "built-in" : "own").checked = true;
  for (const note of document.querySelectorAll(".if-built-in")) note.hidden = !built_in;
  const own = words.length ? `Saved in the profile “${profile}”.` : "No words yet. Teach it some.";
  setText("vocabulary", built_in ? `Reading the built-in words: ${active.join(", ")}.` : own);

  const rows = words.map((word) => wordRow(word, built_in || active.includes(word.word)));
  if (ignored) rows.push(row(null, element("span", { className: "quiet" }, counted(ignored, "take")), ignored));
  $("words").replaceChildren(...rows);
  const warning = ([one, other]) => `“${one}” and “${other}” look alike: make one a longer phrase.`;
  $("alike").replaceChildren(...alike.map((pair) => element("p", {}, warning(pair))));
  $("known").replaceChildren(...words.map(({ word }) => element("option", { value: word })));
}

function wordRow({ word, takes, right, verdict }, isActive) {
  const score = verdict === "unchecked" ? "1 take; the check needs 2" : `${verdict}: ${right}\u00a0of\u00a0${takes}`;
  const text = isActive ? score : `${score}; not read, as --words leaves it out`;
  return row(word, element("span", { className: TONES[verdict] }, text), takes);
}

// A word of null stands for the examples of what to ignore.
function row(word, note, takes) {
  const name = word === null ? "what to ignore" : `“${word}”`;
  const more = () => (word === null ? teach([], 1, MORE_TAKES) : teach([word], MORE_TAKES, 0));
  return element(
    "li",
    {},
    element("div", {}, element("strong", {}, element("bdi", {}, word ?? "To ignore")), note),
    button("More", more, { ariaLabel: `More takes of ${name}` }),
    button("Forget", () => askToForget(word, name, takes), { ariaLabel: `Forget ${name}` }),
  );
}

function askToForget(word, name, takes) {
  setText("forgetting-title", `Forget ${name}?`);
  setText("forgetting-text", `This deletes ${counted(takes, "take")}, and cannot be undone.`);
  $("forget").onclick = async () => {
    if (await act("forget", { word })) $("words-title").focus();
  };
  $("forgetting").showModal();
}

$("choice").onchange = () => act("built-in", { chosen: $("built-in").checked });
