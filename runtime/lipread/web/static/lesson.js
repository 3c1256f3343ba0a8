// Starting a lesson, and showing its prompts.

import { $, act, counted, page, post, sentence, setText, sizeOf } from "./shared.js";

export function teach(words, takes, ignore) {
  return act("lesson", { words, takes, ignore, page });
}

let turn;

function prompt(lesson) {
  if (!lesson.page) return ["The lesson waits, and its takes are saved.", "On hold"];
  if (lesson.prompt === null) return ["Do something that is not a word:", "Yawn, chew or smile"];
  return [`Mouth this once${lesson.manner ? `, ${lesson.manner}` : ""}, then keep still:`, lesson.prompt];
}

function advice({ page, advice, retake }, problem) {
  if (!page) return "";
  if (problem ?? advice) return sentence(problem ?? advice);
  return retake ? `Once more: ${retake}.` : "";
}

function outcome({ done, error }) {
  const saved = `${counted(done, "take")} saved.`;
  return error ? `${sentence(error)} ${saved}` : `The lesson is over: ${saved}`;
}

export function showLesson({ lesson, camera, problem }) {
  const running = Boolean(lesson) && !lesson.finished;
  const changed = running === $("lesson").hidden;
  $("lesson").hidden = !running;
  $("listening").hidden = running;
  $("start").disabled = running || camera === "ended";
  setText("outcome", lesson?.finished ? outcome(lesson) : "");
  if (changed && !running) $(lesson ? "outcome" : "words-title").focus();
  if (!running) return;

  const [instruction, text] = prompt(lesson);
  setText("instruction", instruction);
  setText("prompt", text);
  $("prompt").className = sizeOf(text);
  setText("count", `Take ${Math.min(lesson.done + 1, lesson.total)} of ${lesson.total}`);
  Object.assign($("progress"), { max: lesson.total, value: lesson.done });
  setText("advice", advice(lesson, problem));
  $("continue").hidden = lesson.page === page;
  turn = lesson.turn;
  if (lesson.page === page) post("lesson/showing", { page, turn }).catch(() => {});
  $("redo").disabled = !lesson.done;
  if (changed) {
    $("lesson").focus();
    scrollTo(0, 0);
  }
}

$("teach").onsubmit = async (event) => {
  event.preventDefault();
  const words = $("new-words").value.split("\n").filter((line) => line.trim());
  if (await teach(words, $("takes").valueAsNumber, $("ignore").valueAsNumber)) {
    $("new-words").value = "";
  }
};
for (const action of ["continue", "redo", "skip", "stop"]) {
  $(action).onclick = () => act(`lesson/${action}`, { page, turn });
}
