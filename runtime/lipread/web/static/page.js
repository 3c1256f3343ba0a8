// Follows the server, while the page is in view, and shows the camera.

import { showLesson } from "./lesson.js";
import { showReadings } from "./readings.js";
import { $, act, poll, sentence, setText, sleep } from "./shared.js";
import { setUploadLimit } from "./upload.js";
import { followWords } from "./words.js";

const STATE_EVERY_MS = 200;
const PICTURE_EVERY_MS = 80;
const RETRY_MS = 1000;
const AIM = {
  "no face": "No face in view. Point the camera at it, with light from the front.",
  face: "The face is in view.",
  speaking: "The lips are moving.",
  ended: "The video has ended.",
};

let state = null;
let lost = false;
let pictureInView = true;

function status() {
  if (state.camera === "missing") return ["No camera", "bad"];
  if (state.camera === "ended") return ["Video ended", "quiet"];
  if (state.lesson?.page) return ["Teaching", "warn"];
  if (state.paused) return ["Paused", "warn"];
  return state.camera === "starting" ? ["Starting", "quiet"] : ["Listening", "good"];
}

function showStatus(text, tone) {
  setText("status", text);
  $("status").className = tone;
}

function showNoPicture(reason) {
  $("picture").hidden = true;
  setText("no-picture", reason);
}

function show() {
  showStatus(...status());
  setText("pause", state.paused ? "Resume" : "Pause");
  $("pause").className = state.paused ? "primary" : "";
  setText("aim", AIM[state.camera] ?? "You can still read a video, below.");
  if (state.problem) showNoPicture(sentence(state.problem));
  showReadings(state);
  showLesson(state);
  followWords(state.edition);
  setUploadLimit(state.upload_limit);
}

async function updateState() {
  try {
    state = await (await poll("state")).json();
  } catch (error) {
    // A frozen picture and an old word must not pass for a reader that works.
    [state, lost] = [null, true];
    showStatus("Not connected", "bad");
    showNoPicture("Not connected.");
    setText("aim", "");
    setText("alert", sentence(error.message));
    return sleep(RETRY_MS);
  }
  if (lost) setText("alert", "");
  lost = false;
  show();
}

async function updatePicture() {
  const picture = $("picture");
  if (!state || state.problem || !pictureInView) return;
  if (state.camera === "ended" && !picture.hidden) return;
  const jpeg = await poll("picture").then((response) => response.blob()).catch(() => null);
  if (!jpeg?.size) return;
  const previous = picture.src;
  picture.src = URL.createObjectURL(jpeg);
  await picture.decode();
  URL.revokeObjectURL(previous);
  picture.hidden = false;
  setText("no-picture", "");
}

// One request at a time, so a slow network gets fewer pictures and never older ones.
async function repeat(update, everyMs) {
  for (;;) await Promise.all([document.hidden || update().catch(reportError), sleep(everyMs)]);
}

history.replaceState(null, "", "/"); // The token is in a cookie now.
new IntersectionObserver((entries) => {
  pictureInView = entries.at(-1).isIntersecting;
}).observe($("frame"));
$("pause").onclick = () => act("pause", { paused: !state?.paused });
repeat(updateState, STATE_EVERY_MS);
repeat(updatePicture, PICTURE_EVERY_MS);
