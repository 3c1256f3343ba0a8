// Follows the server, and hands what it says to each part of the page.

import { showCamera, updatePicture } from "./camera.js";
import { $, sentence, setText, sleep } from "./dom.js";
import { showHealth } from "./health.js";
import { loseLesson, showLesson } from "./lesson.js";
import { showNotices } from "./notices.js";
import { showReadings } from "./readings.js";
import { act, changes, poll } from "./requests.js";
import { playSounds } from "./sound.js";
import { showTalk } from "./talk.js";
import { setUploadLimit } from "./upload.js";
import { chooseFirstView } from "./views.js";
import { showWelcome } from "./welcome.js";
import { showWord } from "./word.js";
import { showWords } from "./words.js";

const STATE_EVERY_MS = 200;
const PICTURE_EVERY_MS = 80;
const WORDS_EVERY_MS = 2000;
const RETRY_MS = 1000;

let state = null;
let words = null;
let wordsDueMs = 0;

function status() {
  if (state.camera === "missing") return ["No camera", "bad"];
  if (state.camera === "ended") return ["Video ended", "quiet"];
  if (state.paused) return ["Paused", "warn"];
  if (state.lesson?.page) return [state.check_up ? "Check-up" : "Teaching", "warn"];
  if (state.asleep) return ["Asleep", "warn"];
  if (state.camera === "starting") return ["Starting", "quiet"];
  if (state.camera === "no face") return ["No face in view", "warn"];
  if (state.stranger) return ["Someone else in view", "warn"];
  if (words && !words.active.length) return ["No words yet", "warn"];
  return state.learning ? ["Learning", "warn"] : ["Listening", "good"];
}

function showStatus(text, tone) {
  setText("status", text);
  $("status").className = tone;
}

function show() {
  showStatus(...status());
  setText("pause", state.paused ? "Resume" : "Pause");
  $("pause").className = state.paused ? "primary" : "";
  setUploadLimit(state.upload_limit);
  for (const part of [showNotices, showCamera, showReadings, showLesson, showTalk, playSounds]) {
    part(state, words);
  }
  if (words) showWelcome(state, words);
}

// A frozen picture and an old word must not pass for a reader that works.
function showOffline(error) {
  showStatus("Not connected", "bad");
  setText("offline-text", sentence(error.message));
  showCamera(null);
  loseLesson();
  for (const id of ["detail", "miss", "phrase-note", "talk-advice"]) setText(id, "");
  $("question").hidden = true;
}

// It goes on while the page is hidden, so that an alarm and speech still come through.
async function updateState() {
  const before = state;
  state = await poll("state").then((response) => response.json()).catch(showOffline);
  $("offline").hidden = Boolean(state);
  document.body.classList.toggle("offline", !state);
  if (!state) return sleep(RETRY_MS);
  if (state.learning !== before?.learning || state.lesson?.done !== before?.lesson?.done) wordsDueMs = 0;
  show();
}

async function updateWords() {
  if (!state || document.hidden || performance.now() < wordsDueMs) return;
  wordsDueMs = performance.now() + WORDS_EVERY_MS;
  try {
    words = await (await poll("words")).json();
  } catch (error) {
    return setText("vocabulary", `This list may be out of date. ${sentence(error.message)}`);
  }
  for (const part of [chooseFirstView, showWords, showWord, showHealth]) part(words);
}

// One request at a time, so a slow network gets fewer answers and never older ones.
async function repeat(update, everyMs) {
  for (;;) await Promise.all([update().catch(reportError), sleep(everyMs)]);
}

history.replaceState(null, "", `/${location.hash}`); // The token is in a cookie now.
changes.addEventListener("change", () => (wordsDueMs = 0));
$("pause").onclick = () => act("pause", { paused: !state?.paused });
repeat(updateState, STATE_EVERY_MS);
repeat(updateWords, STATE_EVERY_MS / 2);
repeat(updatePicture, PICTURE_EVERY_MS);
