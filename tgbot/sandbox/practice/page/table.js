// The page's state: who is looking, at which chat, and what the server last showed them.

import { Composer } from "./composer.js";
import { $, calendarDay, clockTime, coloured, element, fill } from "./dom.js";
import { recall, remember } from "./memory.js";
import { drawCountdowns, drawMessages, showMessage } from "./messages.js";
import { call, popUp } from "./server.js";

const PRIVATE = "private";
const seat = JSON.parse($("meta[name=seat]").content);
const lastRead = new Map(recall("read", []));
const composer = new Composer(say);
let screen = null;
let clockAhead = 0;
let watching = new AbortController();
let callsInFlight = 0;
let awaitedVersion = 0;
let atBottom = true;

const actions = {
  reply: (message) => composer.replyTo(message.id),
  command: (text) => say({ text }),
  copy: (text) => composer.type(text),
  async tap(message, data) {
    const answer = await act("tap", { message: message.id, data });
    if (answer) popUp(answer.text, answer.alert);
    if (answer?.url) actions.follow(answer.url);
  },
  load: (message) => act("download", { message: message.id }),
  async download(message) {
    const blob = await actions.load(message);
    if (blob) element("a", { href: URL.createObjectURL(blob), download: message.file.name }).click();
  },
  /** Links into Telegram lead to their place on this page. */
  async follow(address) {
    const url = new URL(address, location.href);
    const [name, ...path] = url.pathname.slice(1).split("/");
    if (url.host !== "t.me") {
      if (url.protocol === "https:") open(url, "_blank", "noopener");
    } else if (name === "c") {
      showMessage(Number(path.at(-1)));
    } else if (url.searchParams.has("startgroup")) {
      sit({ chat: "empty" });
    } else if (name === screen.bot) {
      sit({ chat: PRIVATE });
      if (url.searchParams.has("start")) say({ text: `/start ${url.searchParams.get("start")}` });
    }
  },
};

/** Makes a call; a refusal becomes a pop-up and no answer. */
async function act(name, body, prepare = async () => ({})) {
  const where = { ...seat };
  callsInFlight += 1;
  drawBusy();
  try {
    const answer = await call(name, { ...where, ...body, ...(await prepare()) });
    awaitedVersion = Math.max(awaitedVersion, answer.version ?? 0);
    return answer;
  } catch (error) {
    popUp(error.message);
    return null;
  } finally {
    callsInFlight -= 1;
    drawBusy();
  }
}

function say(fields, file) {
  atBottom = true;
  popUp("");
  return act("say", fields, async () => ({ file: file && { name: file.name, content: await base64(file) } }));
}

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "");
    reader.onerror = () => reject(new Error("Не удалось прочитать файл."));
    reader.readAsDataURL(file);
  });
}

function sit(change) {
  if (change.chat || change.topic) atBottom = true;
  Object.assign(seat, change);
  history.replaceState(null, "", `#${seat.chat}/${seat.person}`);
  document.body.classList.remove("drawer-open");
  popUp("");
  act("sit", {});
  watch();
}

async function watch() {
  watching.abort();
  const { signal } = (watching = new AbortController());
  if (screen) screen.version = -1;
  drawBusy();
  try {
    for (let version = -1; ; version = screen.version) {
      screen = await call("watch", { ...seat, version }, signal);
      clockAhead = screen.now - Date.now() / 1000;
      draw();
    }
  } catch (error) {
    if (!signal.aborted) popUp(error.message, true);
  }
}

function draw() {
  const chat = screen.chats.find(({ key }) => key === seat.chat);
  const pinned = screen.messages.findLast((message) => message.pinned);
  $("#title").textContent = chat.title;
  $("#about").textContent = chat.about;
  $("#start").hidden = seat.chat !== PRIVATE || screen.messages.length > 0;
  $("#pinned").hidden = !pinned;
  $("#pinned span").textContent = pinned?.text ?? "";
  $("#pinned").onclick = () => showMessage(pinned.id);
  const topic = chat.topics.find(({ name }) => name === screen.topic) ?? chat.topics[0];
  lastRead.set(placeOf(chat, topic), topic.received.at(-1) ?? 0);
  remember("read", [...lastRead]);
  drawDrawer();
  drawTopics(chat);
  drawPeople();
  drawMessages(screen, actions);
  composer.show(screen, placeOf(chat, topic), seat.person);
  drawClock();
  keepAtBottom();
  drawBusy();
}

function placeOf(chat, topic) {
  return topic.id ? `${chat.id}/${topic.id}` : chat.id;
}

function unreadIn(chat, topic) {
  return topic.received.filter((id) => id > (lastRead.get(placeOf(chat, topic)) ?? 0)).length;
}

function drawTopics(chat) {
  const topics = chat.topics.map((topic) => ({ name: topic.name, current: topic.name === screen.topic, unread: unreadIn(chat, topic) }));
  $("#topics").hidden = topics.length < 2;
  fill($("#topics"), topics, ({ name, current, unread }) =>
    element("button", { ariaCurrent: String(current), onclick: () => sit({ topic: name }) },
      name, unread > 0 && element("span", { className: "badge" }, String(unread))));
}

function drawDrawer() {
  const chats = screen.chats.map(({ topics, ...chat }) => ({
    ...chat,
    current: chat.key === seat.chat,
    unread: topics.reduce((sum, topic) => sum + unreadIn(chat, topic), 0),
  }));
  $("#open-drawer").classList.toggle("unread", chats.some(({ unread }) => unread > 0));
  fill($("#chats"), chats, ({ key, icon, title, about, current, unread }) =>
    element("button", { ariaCurrent: String(current), onclick: () => sit({ chat: key }) },
      element("span", { className: "avatar" }, icon),
      element("span", { className: "name" }, element("b", {}, title), element("small", {}, about)),
      unread > 0 && element("span", { className: "badge" }, String(unread))));
  $("#keeping").textContent = screen.kept
    ? "Игры и чаты сохраняются, даже если остановить стол."
    : "Уже запущен другой стол, поэтому этот не сохранится.";
  $("#scene").hidden = seat.chat === PRIVATE;
  fill($("#tips"), screen.tips, ({ speaker, text }) =>
    element("button", { onclick: () => { sit({ person: speaker }); composer.type(text); } },
      coloured(element("b", {}, speaker), speaker, screen.people), text));
}

function drawPeople() {
  fill($("#people"), screen.people, (person) =>
    coloured(element("button", { onclick: () => sit({ person }) }, person), person, screen.people));
  for (const button of $("#people").children) button.ariaPressed = String(button.textContent === seat.person);
}

function drawClock() {
  if (!screen) return;
  const hours = screen.utc_offset / 3600;
  $("#zone").textContent = `UTC${hours < 0 ? "−" : "+"}${Math.abs(hours).toLocaleString("ru")}`;
  const now = Date.now() / 1000 + clockAhead;
  $("#today").textContent = $("#topics").hidden ? "" : calendarDay(now, screen.utc_offset);
  $("#now").textContent = clockTime(now, screen.utc_offset);
  drawCountdowns(now);
}

function drawBusy() {
  document.body.ariaBusy = String(callsInFlight > 0 || !screen || screen.version < awaitedVersion);
}

function showIntro(shown) {
  $("#intro").hidden = !shown;
  remember("intro", shown);
}

function keepAtBottom() {
  if (atBottom) $("#log").scrollTop = $("#log").scrollHeight;
}

$("#log").onscroll = ({ target }) => { atBottom = target.scrollHeight - target.scrollTop - target.clientHeight < 60; };
new ResizeObserver(keepAtBottom).observe($("#log"));
$("#open-drawer").onclick = $("#show-tips").onclick = $("#shade").onclick = () => document.body.classList.toggle("drawer-open");
$("#start").onclick = () => say({ text: "/start" });
$("#understood").onclick = () => showIntro(false);
$("#explain").onclick = () => { showIntro(true); document.body.classList.remove("drawer-open"); };
$("#afresh").onclick = () => {
  $("#restart-title").textContent = `Начать чат «${$("#title").textContent}» заново?`;
  $("#restart").showModal();
};
$("#erase").onclick = () => { act("restart", {}); sit({ chat: seat.chat }); };
$("#clock").onclick = () => {
  $("#skips").hidden = !$("#skips").hidden;
  $("#clock").ariaExpanded = String(!$("#skips").hidden);
};
for (const button of document.querySelectorAll("#skips button")) {
  button.onclick = () => act("skip", { minutes: Number(button.dataset.minutes) });
}
setInterval(drawClock, 1000);

showIntro(recall("intro", true));

// The address keeps each tab's own seat. One that names none gets the seat that was last taken.
const { chats, people } = await call("watch", seat);
const address = location.hash.slice(1).split("/");
sit({
  chat: chats.find(({ key }) => key === address[0])?.key ?? seat.chat,
  person: people.find((name) => encodeURIComponent(name) === address[1]) ?? seat.person,
});
