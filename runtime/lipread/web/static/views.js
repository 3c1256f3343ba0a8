// The user's view, #talk, and the carer's, #set-up. Each device remembers its own.

import { $, fitAll } from "./dom.js";

const VIEWS = ["talk", "set-up"];

export function openView(view) {
  document.body.dataset.view = localStorage.view = view;
  history.replaceState(null, "", `/#${view}`);
  scrollTo(0, 0);
  fitAll();
}

export function chooseFirstView({ words }) {
  if (document.body.dataset.view) return;
  openView(words.length ? (localStorage.view ?? "talk") : "set-up");
}

function followAddress() {
  if (VIEWS.includes(location.hash.slice(1))) openView(location.hash.slice(1));
}

for (const [id, view, next] of [["to-user", "talk", "to-carer"], ["to-carer", "set-up", "to-user"]]) {
  $(id).onclick = () => {
    openView(view);
    $(next).focus();
  };
}
addEventListener("hashchange", followAddress);
followAddress();
