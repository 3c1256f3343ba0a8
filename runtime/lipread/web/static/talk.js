// The user's view: the last phrase, the open question, and a tile for each word.

import { $, ago, announce, button, fit, fitAll, isRecent, render, sentence, setLarge, setText } from "./dom.js";
import { act } from "./requests.js";

const MISS_SHOWN_S = 8;

const DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];

let asked;

export const missText = ({ miss }) => (miss?.age < MISS_SHOWN_S ? sentence(miss.reason) : "");

// What the user can do now, where no word has been said, or none would be heard.
export function invitation({ paused, asleep, wake_word, camera, lesson }) {
  if (paused) return "Paused: nothing is read.";
  if (lesson?.page) return "Nothing is read during a lesson.";
  if (["missing", "ended"].includes(camera)) return "Not listening.";
  if (asleep) return wake_word ? `Asleep. Mouth “${wake_word}” to wake it.` : "Asleep.";
  return null;
}

function note({ phrase, acknowledged }) {
  if (isRecent(acknowledged) && acknowledged.age <= phrase.age) return "Someone has seen your call.";
  return phrase.mistake ? "That was a mistake." : sentence(ago(phrase.age));
}

function showQuestion({ dictation, question: plain }) {
  const question = dictation ?? plain;
  const isCollecting = dictation && !dictation.read_back;
  const hasChanged = Boolean(question) === $("question").hidden;
  $("question").hidden = !question;
  asked = question?.word;
  setLarge("asked", question ? `${asked}${isCollecting ? " …" : "?"}` : "");
  const answer = isCollecting ? "the digits" : question?.yes && `“${question.yes}”`;
  setText("how-to-answer", answer ? `Mouth ${answer}, or tap.` : "");
  $("keypad").hidden = !dictation;
  if (hasChanged) fitAll();
  if (hasChanged && question && document.body.dataset.view === "talk") scrollTo(0, 0);
}

function showTiles({ active, words }, disabled) {
  const alarms = words.filter((word) => word.alarm).map(({ word }) => word);
  const tile = (word) =>
    button(word, () => act("tap", { word }), { disabled, className: alarms.includes(word) ? "danger" : "" });
  if (render("tiles", [active, alarms, disabled], () => active.map(tile))) {
    [...$("tiles").children].forEach(fit);
  }
}

export function showTalk(state, words) {
  const { phrase } = state;
  showQuestion(state);
  announce("phrase", phrase?.id, phrase?.text ?? "…");
  $("phrase").className = phrase?.mistake ? "mistake" : isRecent(phrase) ? "" : "quiet";
  setText("phrase-note", invitation(state) ?? (phrase ? note(state) : "Mouth a phrase, or tap one."));
  setText("talk-advice", missText(state) || state.troubles.map(sentence).join(" "));
  for (const wake of document.querySelectorAll(".wake")) wake.hidden = !state.asleep;
  if (words) showTiles(words, state.paused || state.asleep);
}

$("keypad").append(...DIGITS.map((word, digit) => button(String(digit), () => act("tap", { word }))));
$("yes").onclick = () => act("answer", { word: asked, yes: true });
$("no").onclick = () => act("answer", { word: asked, yes: false });
for (const wake of document.querySelectorAll(".wake")) wake.onclick = () => act("wake");
