// The last words, and correcting one into a take.

import { $, act, button, element, percent, setText, sizeOf } from "./shared.js";

const EARLIER_SHOWN = 5;
const OLD_S = 60;

let shownLatest, shownEarlier, correcting;

function label(reading) {
  if (reading.corrected) return reading.meant ?? "Ignored";
  return reading.word ?? "Not sure";
}

function ago(seconds) {
  const format = new Intl.RelativeTimeFormat("en");
  if (seconds < OLD_S) return "just now";
  if (seconds < 3600) return format.format(-Math.floor(seconds / 60), "minute");
  return format.format(-Math.floor(seconds / 3600), "hour");
}

function detail({ word, confidence, nearest, age, corrected }, question) {
  if (corrected) return "Corrected, and saved as a take.";
  if (question) return `Say “${question.confirm_with}” to confirm.`;
  if (word !== null) return `${percent(confidence)} sure, ${ago(age)}`;
  return nearest.length ? `Nearest: “${nearest[0]}”, ${ago(age)}` : "No words are taught yet.";
}

export function showReadings({ readings: [latest, ...earlier], camera, paused, question }) {
  const listening = !paused && !["missing", "ended"].includes(camera);
  const invitation = listening ? "Mouth a word, then keep your lips still." : "Not listening.";
  setText("detail", latest ? detail(latest, question) : invitation);
  $("wrong").hidden = !latest;
  $("wrong").onclick = () => askWhatWasMeant(latest);

  // A new node for each reading, so that a word said twice is announced twice.
  const text = latest ? label(latest) : "…";
  if (shownLatest !== `${latest?.id} ${text}`) {
    shownLatest = `${latest?.id} ${text}`;
    $("latest").replaceChildren(element("p", { className: sizeOf(text), dir: "auto" }, text));
  }
  const isWord = latest && (latest.corrected ? latest.meant : latest.word) !== null;
  $("latest").className = isWord && latest.age < OLD_S ? "" : "quiet";

  const shown = earlier.slice(0, EARLIER_SHOWN);
  const key = JSON.stringify(shown.map((reading) => [reading.id, label(reading)]));
  if (key === shownEarlier) return;
  shownEarlier = key;
  const chip = (reading) => element("li", {}, button(label(reading), () => askWhatWasMeant(reading)));
  $("earlier").replaceChildren(...shown.map(chip));
}

function askWhatWasMeant(reading) {
  correcting = reading.id;
  const others = reading.nearest.filter((word) => word !== label(reading));
  const wrong = reading.word === null ? "That was not read." : `“${label(reading)}” was wrong.`;
  setText("correction-title", `${wrong} It was…`);
  $("choices").replaceChildren(...others.map((word) => button(word, () => correct(word))));
  $("meant").value = "";
  $("correction").showModal();
}

function correct(word) {
  $("correction").close();
  act("correct", { id: correcting, word });
}

$("no-word").onclick = () => correct(null);
$("other").onsubmit = (event) => {
  event.preventDefault();
  correct($("meant").value);
};
