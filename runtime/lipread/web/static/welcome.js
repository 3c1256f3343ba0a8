// A first visit: aim the camera, teach a starter list, and try it.

import { $, element, setText } from "./dom.js";
import { startCheckUp, teach } from "./lesson.js";
import { act, complain } from "./requests.js";
import { openView } from "./views.js";

const TAKES = 5;
const TITLES = {
  aim: "Step 1 of 3: aim the camera",
  phrases: "Step 2 of 3: choose phrases",
  trial: "Step 3 of 3: try them",
  ready: "Ready",
};
const STARTERS = [
  ["yes please", { role: "yes" }, "answers yes"],
  ["no, not that", { role: "no" }, "answers no"],
  ["I would love some water"],
  ["I am in pain"],
  ["move me over"],
  ["I need the bathroom"],
  ["call somebody for help", { alarm: true }, "sounds the alarm"],
  ["go to sleep now", { role: "sleep" }, "stops listening"],
  ["wake up, machine", { role: "wake" }, "listens again"],
];

const rows = STARTERS.map(([phrase, meaning, note]) => ({
  meaning,
  note,
  wanted: element("input", { type: "checkbox", checked: true, ariaLabel: `Teach “${phrase}”` }),
  text: element("input", { value: phrase, dir: "auto", maxLength: 200, ariaLabel: `Words for “${phrase}”` }),
}));

function goTo(step) {
  sessionStorage.welcome = step;
  $("welcome-title").focus();
}

export function showWelcome({ camera, lesson, check_up }, { words }) {
  let step = sessionStorage.welcome ?? (words.length ? "closed" : "aim");
  if (step === "trial" && !words.length) step = "phrases";
  if (step === "trial" && check_up && lesson.finished) step = sessionStorage.welcome = "ready";
  $("welcome").hidden = step === "closed" || (Boolean(lesson) && !lesson.finished);
  setText("welcome-title", TITLES[step] ?? "");
  for (const part of $("welcome").querySelectorAll("[data-step]")) part.hidden = part.dataset.step !== step;
  $("aimed").disabled = !["face", "speaking"].includes(camera);
}

$("starter-list").append(
  ...rows.map(({ wanted, text, note }) =>
    element("li", {}, wanted, element("div", {}, text, note && element("span", { className: "quiet" }, note))),
  ),
);
$("aimed").onclick = () => goTo("phrases");
$("starters").onsubmit = async (event) => {
  event.preventDefault();
  const chosen = rows.filter(({ wanted, text }) => wanted.checked && text.value.trim());
  if (!chosen.length) return complain("choose at least one phrase");
  for (const { text, meaning } of chosen) {
    if (meaning && !(await act("meaning", { word: text.value, ...meaning }))) return;
  }
  if (await teach(chosen.map(({ text }) => text.value), TAKES)) sessionStorage.welcome = "trial";
};
$("trial").onclick = () => startCheckUp(1);
$("no-welcome").onclick = () => (sessionStorage.welcome = "closed");
$("begin").onclick = () => {
  sessionStorage.welcome = "closed";
  openView("talk");
};
