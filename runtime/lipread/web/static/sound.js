// Plays what the device says, for one that has no speaker. A browser needs a tap to allow it.

import { $, sleep } from "./dom.js";
import { act, complain, poll } from "./requests.js";

const LOOK_EVERY_MS = 50;

let context = null;
let starting = false;
let due = null;
let queue = Promise.resolve();

async function play(id) {
  const isDue = () => context && due?.includes(id);
  if (!isDue()) return;
  const wav = await (await poll(`sounds/${id}.wav`)).arrayBuffer();
  const source = new AudioBufferSourceNode(context, { buffer: await context.decodeAudioData(wav) });
  const endMs = performance.now() + 1000 * source.buffer.duration;
  source.connect(context.destination);
  source.start();
  while (isDue() && performance.now() < endMs) await sleep(LOOK_EVERY_MS);
  if (!isDue()) source.stop();
}

function setOn(on) {
  context?.close();
  context = on ? new AudioContext() : null;
  due = null;
  $("sound").ariaPressed = on;
  $("sound").className = on ? "primary" : "";
}

async function start() {
  if (starting) return;
  starting = true;
  due = [];
  if (!(await act("sounds"))) setOn(false);
  starting = false;
}

// `sounds` is null until a page has asked for them, and so again after a restart.
export function playSounds({ sounds }) {
  if (!context) return;
  if (!sounds) return start();
  for (const id of sounds.filter((one) => due && !due.includes(one))) {
    const fail = () => due?.includes(id) && complain("this page could not speak");
    queue = queue.then(() => play(id)).catch(() => sleep(500).then(fail));
  }
  due = sounds;
}

$("sound").onclick = () => setOn(!context);
