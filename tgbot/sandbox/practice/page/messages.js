// Draws the chat's messages. `actions` says what a tap on each of their parts does.

import { $, calendarDay, clockTime, coloured, element } from "./dom.js";

const TAGS = { bold: "b", italic: "i", underline: "u", strikethrough: "s", pre: "pre", blockquote: "blockquote" };
const relative = new Intl.RelativeTimeFormat("ru");
let shown = new Map();

export function drawMessages(screen, actions) {
  const log = $("#log");
  const next = new Map();
  const today = calendarDay(screen.now, screen.utc_offset);
  for (const each of screen.messages) {
    const day = calendarDay(each.date, screen.utc_offset);
    const message = { ...each, day: day === today ? "" : `${day}, ` };
    const signature = JSON.stringify([message, screen.utc_offset]);
    next.set(signature, shown.get(signature) ?? drawMessage(message, screen, actions));
  }
  // Untouched messages keep their nodes, and with them a selection or an opened spoiler.
  for (const [signature, node] of shown) if (!next.has(signature)) node.remove();
  [...next.values()].forEach((node, index) => {
    if (log.children[index] !== node) log.insertBefore(node, log.children[index] ?? null);
  });
  shown = next;
}

export function drawCountdowns(now) {
  for (const node of document.querySelectorAll("#log [data-until]")) {
    const minutes = Math.round((node.dataset.until - now) / 60);
    node.textContent = Math.abs(minutes) < 120
      ? relative.format(minutes, "minute")
      : relative.format(Math.round(minutes / 60), "hour");
  }
}

export function showMessage(id) {
  const node = $(`#message-${id}`);
  node?.scrollIntoView({ block: "center" });
  node?.classList.add("found");
  node?.addEventListener("animationend", () => node.classList.remove("found"));
}

function drawMessage(message, { people, utc_offset }, actions) {
  const { reply, file, photo, text, keyboard } = message;
  const bubble = element("div", { className: "bubble" },
    !message.mine && coloured(element("b", { className: "sender" }, message.sender), message.sender, people),
    reply && element("button", { className: "quote", onclick: () => showMessage(reply.id) },
      element("b", {}, reply.sender), element("span", {}, reply.text || "Вложение")),
    photo && drawPhoto(message, actions),
    file && !photo && element("button", { className: "file", onclick: () => actions.download(message) },
      element("span", {}, element("b", {}, file.name), element("small", {}, `${Math.ceil(file.size / 1024)} КБ`))),
    element("span", { className: "text" }, ...format(text, [...message.entities], 0, text.length, actions)),
    element("time", {}, message.day + clockTime(message.date, utc_offset)));
  const rows = keyboard.map((row) => element("div", {}, ...row.map((key) => drawKey(key, message, actions))));
  return element("article", { id: `message-${message.id}`, className: message.mine ? "message mine" : "message" },
    bubble,
    element("button", { className: "answer", title: "Ответить", ariaLabel: "Ответить", onclick: () => actions.reply(message) }, "↩\uFE0E"),
    rows.length > 0 && element("div", { className: "keyboard" }, ...rows));
}

/** It has its size before its bytes, so that the chat does not jump. */
function drawPhoto(message, actions) {
  const { width, height } = message.photo;
  const image = element("img", { className: "photo", alt: "Фото", width, height });
  image.onload = () => URL.revokeObjectURL(image.src);
  actions.load(message).then((blob) => { if (blob) image.src = URL.createObjectURL(blob); });
  return image;
}

function drawKey(key, message, actions) {
  const onclick = () => {
    if (key.url) actions.follow(key.url);
    else if (key.copy_text) actions.copy(key.copy_text.text);
    else actions.tap(message, key.callback_data);
  };
  return element("button", { className: key.style ?? "", disabled: "disabled" in key, onclick }, key.text);
}

/** Entities come sorted, outer first, and count in UTF-16 units as JavaScript's strings do. */
function format(text, entities, start, end, actions) {
  const nodes = [];
  while (entities.length > 0 && entities[0].offset < end) {
    const entity = entities.shift();
    const from = Math.max(entity.offset, start);
    const to = Math.max(Math.min(entity.offset + entity.length, end), from);
    const node = wrapper(entity, text.slice(from, to), actions);
    node.append(...format(text, entities, from, to, actions));
    nodes.push(text.slice(start, from), node);
    start = to;
  }
  return [...nodes, text.slice(start, end)];
}

function wrapper(entity, text, actions) {
  const link = (act) => element("a", { href: "#", onclick: (event) => { event.preventDefault(); act(); } });
  const revealing = (tag, className) =>
    element(tag, { className, onclick: (event) => event.currentTarget.classList.toggle(className) });
  switch (entity.type) {
    case "bot_command": return link(() => actions.command(text));
    case "text_link": return link(() => actions.follow(entity.url));
    case "code": return element("code", { onclick: () => actions.copy(text) });
    case "mention":
    case "text_mention": return element("span", { className: "mention" });
    case "spoiler": return revealing("span", "spoiler");
    case "expandable_blockquote": return revealing("blockquote", "folded");
    case "date_time": {
      const node = element("time");
      if (entity.date_time_format === "r") node.dataset.until = entity.unix_time;
      return node;
    }
    default: return element(TAGS[entity.type] ?? "span");
  }
}
