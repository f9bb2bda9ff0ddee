// Calls to the practice table's server, and the pop-ups that tell their outcome.

import { $ } from "./dom.js";

const token = $("meta[name=token]").content;
const TOAST_MILLISECONDS = 4000;
let toastTimer;

export async function call(name, body, signal) {
  const request = { method: "POST", headers: { "X-Token": token }, body: JSON.stringify(body), signal };
  const response = await fetch(`api/${name}`, request).catch(() => {
    throw new Error("Стол не отвечает. Запустите его снова и обновите страницу.");
  });
  if (!response.ok) throw new Error(await response.text());
  return name === "download" ? response.blob() : response.json();
}

export function popUp(text, alert = false) {
  clearTimeout(toastTimer);
  $("#toast").hidden = alert || !text;
  if (!text) return;
  $(alert ? "#alert p" : "#toast").textContent = text;
  if (alert) $("#alert").showModal();
  else toastTimer = setTimeout(() => popUp(""), TOAST_MILLISECONDS);
}
