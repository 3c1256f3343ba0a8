// The vocabulary: how reliable each word is, more takes, and forgetting.

import { $, ask, button, counted, element, render, setText } from "./dom.js";
import { MORE_TAKES, teach } from "./lesson.js";
import { act } from "./requests.js";
import { nameOf, openWord } from "./word.js";

const TONES = { reliable: "good", fair: "warn", unreliable: "bad", unchecked: "quiet" };

function score(check) {
  if (!check) return element("span", { className: "quiet" }, "being learnt");
  const { verdict, right, of } = check;
  const text = verdict === "unchecked" ? "1 take; the check needs 2" : `${verdict}: ${right}\u00a0of\u00a0${of}`;
  return element("span", { className: TONES[verdict] }, text);
}

function wordRow({ word, takes, check, odd, say, recording, role, alarm }, isLeftOut) {
  const facts = [
    role && (role === "number" ? "asks for a number" : `means ${role}`),
    alarm && "sounds the alarm",
    recording ? "plays a recording" : say && `says “${say}”`,
    isLeftOut && "not read: it was left out when lipread was started",
  ];
  const notes = [
    score(check),
    odd && element("span", { className: "warn" }, `${counted(odd, "odd take")}: see Edit`),
    ...facts.map((fact) => fact && element("span", { className: "quiet" }, fact)),
  ];
  return row(word, notes, takes);
}

// A word of null stands for the examples of what to ignore.
function row(word, notes, takes) {
  const name = nameOf(word);
  const more = () => (word === null ? teach([], 1, MORE_TAKES) : teach([word], MORE_TAKES));
  const title = element("strong", {}, element("bdi", {}, word ?? "To ignore"));
  const buttons = [
    button("Edit", () => openWord(word), { ariaLabel: `Edit ${name}` }),
    button("More", more, { ariaLabel: `More takes of ${name}` }),
    button("Forget", () => forget(word, takes), { ariaLabel: `Forget ${name}` }),
  ];
  return element("li", {}, element("div", {}, title, ...notes), element("div", { className: "row" }, ...buttons));
}

async function forget(word, takes) {
  const text = `This deletes ${counted(takes, "take")}. You can undo it for a minute.`;
  if (await ask(`Forget ${nameOf(word)}?`, text, "Forget")) act("forget", { word });
}

function warnings({ words, alike }) {
  const has = (role) => words.some((word) => word.role === role);
  return [
    ...alike.map(([one, other]) => `“${one}” and “${other}” look alike: make one a longer phrase.`),
    has("sleep") && !has("wake") && "No word means wake, so lipread will not go to sleep.",
  ].filter(Boolean);
}

export function showWords(list) {
  const { words, ignored, profile, active, vocabulary, built_in_words } = list;
  $("choice").hidden = !(built_in_words.length && words.length);
  $("choice").querySelector(`[value="${vocabulary}"]`).checked = true;
  for (const note of document.querySelectorAll(".if-built-in")) note.hidden = vocabulary === "own";
  const own = words.length ? `Saved in the profile “${profile}”.` : "No words yet. Teach it some.";
  const both = vocabulary === "both" ? ", and your own" : "";
  const builtIn = `Reading the built-in words${both}: ${built_in_words.join(", ")}.`;
  setText("vocabulary", vocabulary === "own" ? own : builtIn);

  const isLeftOut = ({ word, check }) => vocabulary === "own" && check && !active.includes(word);
  const rows = () => [
    ...words.map((word) => wordRow(word, isLeftOut(word))),
    ...(ignored ? [row(null, [element("span", { className: "quiet" }, counted(ignored, "take"))], ignored)] : []),
  ];
  render("words", [words, ignored, active, vocabulary], rows, "words-title");
  render("alike", warnings(list), () => warnings(list).map((text) => element("p", {}, text)));
  const names = words.map(({ word }) => word);
  render("known", names, () => names.map((value) => element("option", { value })));
}

$("teach-digits").onclick = () => $("takes").reportValidity() && teach([..."0123456789"], $("takes").valueAsNumber);
$("choice").onchange = ({ target }) => act("vocabulary", { vocabulary: target.value });
