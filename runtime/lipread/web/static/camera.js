// The picture, what is wrong with it, and choosing whose face is followed.

import { $, button, element, render, sentence, setText } from "./dom.js";
import { act, poll } from "./requests.js";

const AIM = {
  "no face": "No face in view. Point the camera at it, with light from the front.",
  face: "The face is in view.",
  speaking: "The lips are moving.",
  ended: "The video has ended.",
  starting: "The camera is starting.",
  missing: "You can still read a video, below.",
};

let shown = null;
let inView = true;

function showNoPicture(reason) {
  $("picture").hidden = true;
  setText("no-picture", reason);
}

function faceButton({ id, followed }) {
  const label = followed ? `Following face ${id}` : `Follow face ${id}`;
  return button(label, () => act("follow", { id }), { className: followed ? "primary" : "" });
}

// A state of null stands for no connection.
export function showCamera(state) {
  shown = state;
  const { faces = [], troubles = [] } = state ?? {};
  setText("aim", state ? AIM[state.camera] : "");
  if (!state || state.problem) showNoPicture(sentence(state?.problem ?? "not connected"));
  render("troubles", troubles, () => troubles.map((text) => element("p", {}, sentence(text))));
  const choices = faces.length > 1 ? faces.map(({ id, followed }) => ({ id, followed })) : [];
  render("faces", choices, () => choices.map(faceButton));
}

export async function updatePicture() {
  const picture = $("picture");
  if (!shown || shown.problem || !inView || document.hidden) return;
  if (shown.camera === "ended" && !picture.hidden) return;
  const jpeg = await poll("picture").then((response) => response.blob()).catch(() => null);
  if (!jpeg) return showNoPicture("The picture does not come through.");
  if (!jpeg.size || !shown) return;
  const previous = picture.src;
  picture.src = URL.createObjectURL(jpeg);
  await picture.decode().catch(() => {});
  URL.revokeObjectURL(previous);
  picture.hidden = !shown;
  if (shown) setText("no-picture", "");
}

$("picture").onclick = ({ offsetX, offsetY, target }) => {
  const { width, height, naturalWidth, naturalHeight } = target;
  const scale = Math.min(width / naturalWidth, height / naturalHeight);
  const x = 0.5 + (offsetX - width / 2) / (naturalWidth * scale);
  const y = 0.5 + (offsetY - height / 2) / (naturalHeight * scale);
  const holds = ({ box: [left, top, wide, high] }) =>
    left <= x && x <= left + wide && top <= y && y <= top + high;
  const tapped = shown?.faces.find(holds);
  if (tapped) act("follow", { id: tapped.id });
};
new IntersectionObserver((entries) => (inView = entries.at(-1).isIntersecting)).observe($("frame"));
