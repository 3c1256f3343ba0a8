// What must be seen on every page: an alarm, an output's failure, and a deletion to undo.

import { $, ago, button, counted, element, fit, render, sentence, setText, sleep } from "./dom.js";
import { act } from "./requests.js";

let deletion, dismissed;

function failureRow({ id, word, text, age }) {
  const what = word === null ? "Something failed" : `“${word}” was not carried out`;
  const note = element("p", {}, `${what}, ${ago(age)}. ${sentence(text)}`);
  return element("div", { className: "notice" }, note, button("Seen", () => act("dismiss", { id })));
}

// A browser allows this only on a page that has been tapped since it was loaded.
async function beepWhileOpen(dialog) {
  const context = new AudioContext();
  while (dialog.open) {
    if (context.state === "running") {
      const beep = new OscillatorNode(context, { frequency: 880 });
      beep.connect(new GainNode(context, { gain: 0.4 })).connect(context.destination);
      beep.start();
      beep.stop(context.currentTime + 0.4);
    } else {
      context.resume().catch(() => {});
    }
    await sleep(1000);
  }
  context.close();
}

function showAlarm(word, phrase) {
  document.title = word === null ? "lipread" : `ALARM: ${word}`;
  if (word === null) return $("alarm").close();
  if ($("alarm").open) return;
  setText("alarm-text", phrase?.word === word ? phrase.text : word);
  $("alarm").showModal();
  fit($("alarm-text"));
  beepWhileOpen($("alarm"));
}

export function showNotices({ alarm, phrase, failures, deleted }) {
  showAlarm(alarm, phrase);
  render("failures", failures.map(({ id, age }) => [id, ago(age)]), () => failures.map(failureRow));
  deletion = deleted?.id;
  $("deleted").hidden = $("take-deleted").hidden = !deleted || deletion === dismissed;
  if (!deleted) return;
  const whose = deleted.word === null ? "" : ` of “${deleted.word}”`;
  setText("deleted-text", `Deleted ${counted(deleted.takes, "take")}${whose}.`);
}

$("restore").onclick = $("restore-take").onclick = () => act("undo", { id: deletion });
$("let-go").onclick = () => (dismissed = deletion);
$("acknowledge").onclick = () => act("alarm/acknowledge");
$("cancel-alarm").onclick = () => act("alarm/cancel");
$("alarm").oncancel = (event) => event.preventDefault();
