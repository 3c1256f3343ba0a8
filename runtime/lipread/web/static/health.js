// Whether it still works: the check-up, confirmed takes, and the daily counts.

import { $, ask, counted, element, render, setText } from "./dom.js";
import { startCheckUp } from "./lesson.js";
import { act } from "./requests.js";

const CHECK_UP_TAKES = 3;
const KINDS = ["words", "questions", "unknowns"];

const amount = (row, kind) => counted(row[kind], kind.slice(0, -1));
const totalOf = (row) => KINDS.reduce((sum, kind) => sum + row[kind], 0);

function column([date, row], most) {
  const text = `${date}: ${KINDS.map((kind) => amount(row, kind)).join(", ")}`;
  const parts = KINDS.map((kind) => element("span", { className: kind }));
  parts.forEach((part, index) => (part.style.height = `${(100 * row[KINDS[index]]) / most}%`));
  return element("li", { title: text, ariaLabel: text }, ...parts);
}

function showCounts(days) {
  const rows = Object.entries(days);
  const most = Math.max(1, ...rows.map(([, row]) => totalOf(row)));
  const today = rows.at(-1)[1];
  const key = (kind) => element("span", {}, element("i", { className: kind }), amount(today, kind));
  render("chart", rows, () => rows.map((row) => column(row, most)));
  render("legend", today, () => [element("span", {}, `The last ${rows.length} days. Today:`), ...KINDS.map(key)]);
}

export function showHealth({ confirmed, keeps_confirmed, days }) {
  $("keeps-confirmed").checked = keeps_confirmed;
  $("forget-confirmed").hidden = !confirmed;
  setText("forget-confirmed", `Delete the ${counted(confirmed, "take")} learnt that way`);
  $("counting").checked = Boolean(days);
  $("counts").hidden = !days;
  if (days) showCounts(days);
}

$("check-up").onclick = () => startCheckUp(CHECK_UP_TAKES);
$("keeps-confirmed").onchange = ({ target }) => act("confirmed", { on: target.checked });
$("forget-confirmed").onclick = async () => {
  if (await ask("Delete them?", "The takes from lessons stay.", "Delete")) act("confirmed/forget");
};
$("counting").onchange = async ({ target: { checked: on } }) => {
  if (on || (await ask("Stop counting?", "The counts so far are deleted.", "Stop"))) act("counts", { on });
};
