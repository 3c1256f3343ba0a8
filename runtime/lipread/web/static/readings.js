// The last readings, and correcting one into a take.

import { $, ago, announce, button, element, isRecent, percent, render, setText } from "./dom.js";
import { askWhichWord } from "./naming.js";
import { act } from "./requests.js";
import { invitation, missText } from "./talk.js";

const EARLIER_SHOWN = 5;

function label(reading) {
  if (reading.corrected) return reading.meant ?? "Ignored";
  return reading.word ?? "Not sure";
}

function detail({ word, confidence, nearest, age, corrected }) {
  if (corrected) return "Corrected, and saved as a take.";
  if (word !== null) return `${percent(confidence)} sure, ${ago(age)}`;
  return nearest.length ? `Nearest: “${nearest[0]}”, ${ago(age)}` : "No words are taught yet.";
}

function correct(reading) {
  const wrong = reading.word === null ? "That was not read." : `“${label(reading)}” was wrong.`;
  const others = reading.nearest.filter((word) => word !== label(reading));
  askWhichWord(`${wrong} It was…`, others, (word) => act("correct", { id: reading.id, word }));
}

export function showReadings(state, words) {
  const [latest, ...earlier] = state.readings;
  const first = words?.active.length === 0 ? "No words are taught yet." : "Mouth a word, then keep your lips still.";
  const usual = latest ? detail(latest) : first;
  setText("detail", invitation(state) ?? usual);
  setText("miss", missText(state));
  $("wrong").hidden = !latest;
  $("wrong").onclick = () => correct(latest);
  announce("latest", latest?.id, latest ? label(latest) : "…");
  const isWord = isRecent(latest) && (latest.corrected ? latest.meant : latest.word) !== null;
  $("latest").className = isWord ? "" : "quiet";

  const shown = earlier.slice(0, EARLIER_SHOWN);
  const chip = (reading) => element("li", {}, button(label(reading), () => correct(reading)));
  render("earlier", shown.map((one) => [one.id, label(one)]), () => shown.map(chip), "wrong");
}
