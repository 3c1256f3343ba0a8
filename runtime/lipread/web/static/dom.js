// Small DOM helpers. Users' text only ever goes in as text nodes.

const LONG_TEXT = 7;
const SMALLEST_PX = 14;
const DOUBLE_TAP_MS = 600;
const FINGER_PX = 40;
const OLD_S = 60;

export const $ = (id) => document.getElementById(id);
export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(share * 100)}%`;
export const isRecent = (event) => Boolean(event) && event.age < OLD_S;

// The server also words its messages for a terminal. A carer has no use for those parts.
export function sentence(message) {
  const parts = message.replace(/\.$/, "").split(/(?=; |\. )/);
  const plain = parts.filter((part, index) => !index || !/(^|\s)--[a-z]|`/.test(part)).join("");
  const text = plain.replace(/(^|\s)(['"])(.+?)\2(?!\w)/g, "$1“$3”");
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

export function ago(seconds) {
  const format = new Intl.RelativeTimeFormat("en");
  if (seconds < OLD_S) return "just now";
  if (seconds < 3600) return format.format(-Math.floor(seconds / 60), "minute");
  return format.format(-Math.floor(seconds / 3600), "hour");
}

// What stands in “quotes” is isolated, so that a right-to-left phrase leaves its sentence alone.
function isolated(child) {
  if (typeof child !== "string") return child;
  const bdi = (text) => Object.assign(document.createElement("bdi"), { textContent: text });
  return child.split(/(?<=“)([^”]+)(?=”)/).map((part, index) => (index % 2 ? bdi(part) : part));
}

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean).flatMap(isolated));
  return made;
}

export function button(label, onclick, properties = {}) {
  return element("button", { type: "button", dir: "auto", onclick, ...properties }, label);
}

// Writing the same text again would make a screen reader repeat it.
export function setText(target, text) {
  const node = typeof target === "string" ? $(target) : target;
  if (node.textContent === text) return false;
  node.replaceChildren(...isolated(text));
  return true;
}

// Rebuilds a list only when `data` has changed. The focus goes to the control of the same name.
export function render(id, data, makeChildren, fallbackId) {
  const [list, key] = [$(id), JSON.stringify(data)];
  if (list.shown === key) return false;
  list.shown = key;
  const nameOf = (control) => control.ariaLabel ?? control.textContent;
  const focused = list.contains(document.activeElement) && nameOf(document.activeElement);
  list.replaceChildren(...makeChildren());
  if (focused) {
    const twin = [...list.querySelectorAll("button")].find((one) => nameOf(one) === focused);
    (twin ?? $(fallbackId))?.focus({ preventScroll: true });
  }
  return true;
}

// Shrinks the type until its longest word fits, since a word that is broken is hard to read.
export function fit(node) {
  node.classList.add("fitted");
  node.classList.toggle("long", node.textContent.length > LONG_TEXT);
  Object.assign(node.style, { fontSize: "", overflowWrap: "normal" });
  const { fontSize, paddingLeft } = getComputedStyle(node);
  const room = node.clientWidth - 2 * parseFloat(paddingLeft);
  const text = new Range();
  text.selectNodeContents(node);
  let size = parseFloat(fontSize);
  while (room > 0 && text.getBoundingClientRect().width > room && size > SMALLEST_PX) {
    node.style.fontSize = `${(size *= 0.92)}px`;
  }
  node.style.overflowWrap = "";
}

export const fitAll = () => document.querySelectorAll(".fitted").forEach(fit);
export const setLarge = (id, text) => setText(id, text) && fit($(id));

// A new node for each `key`, so that a word said twice is announced twice.
export function announce(id, key, text) {
  const make = () => [element("p", { className: "large", dir: "auto" }, text)];
  if (render(id, [key, text], make)) fit($(id).firstChild);
}

// Whether the user agrees. The safe answer has the focus.
export function ask(title, text, agreement) {
  setText("asking-title", title);
  setText("asking-text", text);
  setText("agree", agreement);
  $("asking").returnValue = "";
  $("asking").showModal();
  return new Promise((answer) => {
    $("asking").onclose = () => answer($("asking").returnValue === "yes");
  });
}

// A second tap in the same place is a tremor, whatever has appeared there meanwhile.
let lastTap = { timeStamp: -Infinity };
function ignoreSecondTap(event) {
  if (!event.detail || !event.target.closest("button")) return;
  const apart = Math.hypot(event.clientX - lastTap.clientX, event.clientY - lastTap.clientY);
  if (event.timeStamp - lastTap.timeStamp < DOUBLE_TAP_MS && apart < FINGER_PX) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    lastTap = event;
  }
}

addEventListener("click", ignoreSecondTap, { capture: true });
// The header's size follows both the window's width and the size of text.
new ResizeObserver(() => requestAnimationFrame(fitAll)).observe(document.querySelector("header"));
