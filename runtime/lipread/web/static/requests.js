// Requests to the server, and telling the user when one fails.

import { $, sentence, setText } from "./dom.js";

const POLL_TIMEOUT_MS = 5000;
const CHANGE_TIMEOUT_MS = 60000;
const LOCKED_OUT = "this device is no longer let in; scan lipread's QR code again";

// A lesson is led by one page. randomUUID would need HTTPS.
export const page = crypto.getRandomValues(new Uint32Array(2)).join("-");
export const changes = new EventTarget();
const underWay = new Set();

export async function request(path, options) {
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Error("lipread does not answer; check that it is running and on this network");
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({ error: "lipread has failed; try again" }));
  throw new Error(response.status === 401 ? LOCKED_OUT : answer.error);
}

export const poll = (path) => request(path, { signal: AbortSignal.timeout(POLL_TIMEOUT_MS) });

export function post(path, body) {
  if (body instanceof Blob) return request(path, { method: "POST", body });
  return request(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(CHANGE_TIMEOUT_MS),
    keepalive: path === "lesson/showing", // It must outlive a page that is closing.
  });
}

// In the dialog that is on top, since that hides the rest.
export function complain(message) {
  const text = message && sentence(message);
  const top = ["alarm", "naming", "word"].map($).find((dialog) => dialog.open);
  if (!top) $("alert").hidden = !text;
  const place = top ? top.querySelector(".error") : $("alert-text");
  setText(place, text);
  if (top && text) place.scrollIntoView({ block: "nearest" });
}

// Whether it was done. If not, the page says why.
export async function act(path, body = {}) {
  const key = `${path} ${JSON.stringify(body)}`;
  if (underWay.has(key)) return false;
  underWay.add(key);
  document.body.classList.add("busy");
  complain("");
  try {
    await post(path, body);
    return true;
  } catch (error) {
    complain(error.message);
    return false;
  } finally {
    underWay.delete(key);
    document.body.classList.toggle("busy", underWay.size > 0);
    changes.dispatchEvent(new Event("change"));
  }
}

$("dismiss").onclick = () => complain("");
