// Requests and small DOM helpers. Users' text only ever goes in as text nodes.

const POLL_TIMEOUT_MS = 5000;
const LONG_TEXT = 7;

// A lesson is led by one page. randomUUID would need HTTPS.
export const page = crypto.getRandomValues(new Uint32Array(2)).join("-");
export const $ = (id) => document.getElementById(id);
export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
export const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(share * 100)}%`;
export const sizeOf = (text) => (text.length > LONG_TEXT ? "large long" : "large");

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function button(label, onclick, properties = {}) {
  return element("button", { type: "button", dir: "auto", onclick, ...properties }, label);
}

// Writing the same text again would make a screen reader repeat it.
export function setText(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

export async function request(path, options) {
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Error("lipread does not answer; check that it is running and on this network");
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

export const poll = (path) => request(path, { signal: AbortSignal.timeout(POLL_TIMEOUT_MS) });

export function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return request(path, { method: "POST", headers, body: JSON.stringify(body) });
}

// Whether it was done. If not, the page says why.
export async function act(path, body = {}) {
  setText("alert", "");
  try {
    await post(path, body);
    return true;
  } catch (error) {
    setText("alert", sentence(error.message));
    return false;
  }
}
