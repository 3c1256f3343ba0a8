// Starting a lesson or a check-up, showing its prompts, and telling the server that they show.

import { $, ask, counted, element, fitAll, render, sentence, setLarge, setText } from "./dom.js";
import { act, page, post } from "./requests.js";

export const MORE_TAKES = 3;

let lesson = null;
let checkUp = null;
let isOpen = false; // A lesson that ended before this page saw it is no news.
let showing = { turn: null, sinceMs: 0 };
let view; // Changing it closes a lesson that is over.
let typed = null; // The list that the running lesson came from.

const isLeading = () => lesson?.page === page;

async function begin(path, body) {
  const replace = Boolean(lesson) && !lesson.finished;
  const kept = lesson && (checkUp ? "" : ` Its ${counted(lesson.done, "take")} so far will stay.`);
  if (replace && !(await ask("End the lesson?", `It is not finished.${kept}`, "End it"))) return false;
  typed = null;
  return act(path, { ...body, page, replace });
}

export const teach = (words, takes, ignore = 0) => begin("lesson", { words, takes, ignore });
export const startCheckUp = (takes) => begin("check-up", { takes });

function isPromptInView() {
  const { top, bottom, height } = $("prompt").getBoundingClientRect();
  const middle = document.elementFromPoint(innerWidth / 2, (top + bottom) / 2);
  const isCovered = document.querySelector("dialog[open]") || $("notices").contains(middle);
  return !document.hidden && !isCovered && height > 0 && bottom > height / 2 && top < innerHeight - 24;
}

function report(isShowing) {
  const turn = isShowing && isLeading() ? lesson.turn : null;
  if (turn !== showing.turn) showing = { turn, sinceMs: performance.now() };
  const for_ms = Math.floor(performance.now() - showing.sinceMs);
  if (isLeading()) post("lesson/showing", { page, turn, for_ms }).catch(() => {});
}

function heading(paused) {
  if (lesson.finished) return [lesson.error ? sentence(lesson.error) : "", outcome()];
  if (paused) return ["Press Resume, then Continue.", "On hold"];
  if (!lesson.page) return ["The lesson waits. Meanwhile, words are read as usual.", "On hold"];
  if (!isLeading()) return ["The prompts are on another page.", "Lesson"];
  if (lesson.prompt === null) return ["Do something that is not a word:", "Yawn, chew or smile"];
  return ["Mouth this once, then keep your lips still:", lesson.prompt];
}

function outcome() {
  if (!checkUp) return `${counted(lesson.done, "take")} saved`;
  const right = checkUp.words.reduce((sum, word) => sum + word.right, 0);
  return `${right} of ${lesson.done} read right`;
}

function advice(problem) {
  if (lesson.finished && checkUp) {
    const needy = checkUp.needs_more.map((word) => `“${word}”`).join(", ");
    const added = checkUp.added === null ? "These takes were only read, and are not kept." : `${counted(checkUp.added, "take")} kept.`;
    return `${needy ? `More takes are needed of ${needy}.` : ""} ${added}`.trim();
  }
  if (!isLeading()) return "";
  if (problem ?? lesson.advice) return sentence(problem ?? lesson.advice);
  if (lesson.resembles) return `That looked like “${lesson.resembles}”. Mouth the prompt once more.`;
  return lesson.retake ? sentence(`once more: ${lesson.retake}`) : "";
}

function resultRow({ word, takes, right, mistaken_for }) {
  const wrong = mistaken_for.map((other) => `; read as “${other}”`).join("");
  return element("li", {}, `“${word}”: ${right} of ${takes}${wrong}`);
}

function showButtons(shown) {
  for (const button of $("lesson").querySelectorAll("button")) button.hidden = !shown[button.id];
}

function showCutOff({ done }, wasCheckUp) {
  setText("instruction", "lipread was restarted, which ended the lesson.");
  setLarge("prompt", wasCheckUp ? "Stopped" : `${counted(done, "take")} saved`);
  for (const id of ["manner", "count", "advice"]) setText(id, "");
  showButtons({ "close-lesson": true });
}

// With no connection nothing is saved, so nobody should go on mouthing.
export function loseLesson() {
  if (!isLeading()) return;
  setText("instruction", "Not connected, so nothing is saved.");
  setLarge("prompt", "Wait");
  showing.turn = null;
}

export function showLesson(state) {
  const [before, wasLeading, wasCheckUp] = [lesson, isLeading(), checkUp];
  ({ lesson, check_up: checkUp } = state);
  if (view !== (view = document.body.dataset.view)) isOpen = false;
  isOpen ||= Boolean(lesson) && !lesson.finished;
  $("lesson").hidden = !isOpen;
  document.body.classList.toggle("leading", isLeading());
  for (const id of ["start", "check-up"]) $(id).disabled = state.camera === "ended";
  if (before && !before.finished && !lesson) showCutOff(before, wasCheckUp);
  if (lesson) showProgress(state);
  const isComplete = wasLeading && lesson?.finished && lesson.done === lesson.total;
  if (isComplete && typed === $("new-words").value) setList("");
  if (isLeading() !== wasLeading) {
    $("lesson").focus({ preventScroll: true });
    fitAll();
    scrollTo(0, 0);
    $("prompt").scrollIntoView({ block: "nearest" });
  }
  report(isPromptInView());
}

function showProgress({ paused, problem }) {
  const { finished, done, total, manner, undo } = lesson;
  const [instruction, text] = heading(paused);
  setText("instruction", instruction);
  setLarge("prompt", text);
  setText("manner", isLeading() && manner ? sentence(`${manner}, if you can`) : "");
  setText("count", finished ? "" : `Take ${done + 1} of ${total}`);
  Object.assign($("progress"), { max: total, value: done, hidden: finished });
  setText("advice", advice(problem));
  const results = finished && checkUp ? checkUp.words : [];
  render("results", results, () => results.map(resultRow));
  setText("undo", `Undo the ${undo}`);
  setText("continue", lesson.page ? "Continue here" : "Continue");
  $("continue").disabled = paused;
  showButtons({
    continue: !finished && !isLeading(),
    keep: isLeading() && lesson.resembles,
    "teach-needy": results.length && checkUp.needs_more.length,
    "keep-check-up": results.length && checkUp.added === null,
    redo: done && (isLeading() || finished),
    skip: isLeading(),
    stop: !finished,
    "close-lesson": finished,
    undo,
  });
}

function setList(text) {
  $("new-words").value = sessionStorage.typed = text;
}

setList(sessionStorage.typed ?? "");
$("new-words").oninput = () => (sessionStorage.typed = $("new-words").value);
$("teach").onsubmit = async (event) => {
  event.preventDefault();
  const list = $("new-words").value;
  const words = list.split("\n").filter((line) => line.trim());
  if (await teach(words, $("takes").valueAsNumber, $("ignore").valueAsNumber)) typed = list;
};
for (const action of ["continue", "keep", "redo", "skip", "undo"]) {
  $(action).onclick = () => act(`lesson/${action}`, { page, turn: lesson.turn });
}
$("stop").onclick = () => act("lesson/stop");
$("close-lesson").onclick = () => (isOpen = false);
$("keep-check-up").onclick = () => act("check-up/teach");
$("teach-needy").onclick = () => teach(checkUp.needs_more, MORE_TAKES);
document.addEventListener("visibilitychange", () => document.hidden && report(false));
addEventListener("pagehide", () => report(false));
