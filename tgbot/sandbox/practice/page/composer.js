// The box that one types in: its reply, its file and its command menu.

import { $, element, fill } from "./dom.js";
import { recall, remember } from "./memory.js";
import { popUp } from "./server.js";

const MAX_FILE_MEGABYTES = 25;
const box = $("#text");

export class Composer {
  #screen = { menu: [], messages: [] };
  #seat = "";
  #replies = new Map();
  #prompted = new Set();
  #menuOpen = false;
  #send;

  /** `send` takes a message's fields, and tells whether it went. */
  constructor(send) {
    this.#send = send;
    box.value = recall("draft", "");
    $("#composer").onsubmit = (event) => { event.preventDefault(); this.#submit(); };
    box.onkeydown = (event) => {
      // A phone has no Shift+Enter, so there Enter has to make the lines of a sheet.
      const sends = event.key === "Enter" && !event.shiftKey && !event.isComposing;
      if (sends && !matchMedia("(pointer: coarse)").matches) { event.preventDefault(); this.#submit(); }
    };
    box.oninput = $("#file").onchange = () => this.#draw();
    $("#attach").onclick = () => $("#file").click();
    $("#attachment button").onclick = () => { $("#file").value = ""; this.#draw(); };
    $("#replying button").onclick = () => this.replyTo(null);
    $("#open-menu").onclick = () => { this.#menuOpen = !this.#menuOpen; this.#draw(); };
    $("#log").addEventListener("click", () => { this.#menuOpen = false; this.#draw(); });
  }

  /** A reply belongs to one person in one chat or topic; the bot's question opens it once. */
  show(screen, place, person) {
    this.#screen = screen;
    this.#seat = `${place} ${person}`;
    const question = `${this.#seat} ${screen.prompt}`;
    if (screen.prompt && !this.#prompted.has(question)) {
      this.#prompted.add(question);
      this.#replies.set(this.#seat, screen.prompt);
    }
    box.placeholder = `Пишет ${person}…`;
    this.#draw();
  }

  replyTo(id) {
    this.#replies.set(this.#seat, id);
    this.#draw();
    box.focus();
  }

  type(text) {
    box.value = text;
    this.#draw();
    box.focus();
  }

  async #submit() {
    const [text, [file], seat] = [box.value, $("#file").files, this.#seat];
    if (!text.trim() && !file) return;
    if (file?.size > MAX_FILE_MEGABYTES * 2 ** 20) return popUp(`Файл больше ${MAX_FILE_MEGABYTES} МБ.`);
    const reply = this.#replies.get(seat);
    this.#menuOpen = false;
    this.#replies.delete(seat);
    this.type("");
    if (await this.#send({ text, reply_to: reply }, file)) {
      if (file) $("#file").value = "";
    } else {
      this.#replies.set(seat, reply);
      box.value = text + box.value;
    }
    this.#draw();
  }

  #draw() {
    const replied = this.#screen.messages.find(({ id }) => id === this.#replies.get(this.#seat));
    $("#replying").hidden = !replied;
    $("#replying b").textContent = `Ответ: ${replied?.sender ?? ""}`;
    $("#replying span").textContent = replied?.text ?? "";

    const [file] = $("#file").files;
    $("#attachment").hidden = !file;
    $("#attachment span").textContent = file?.name ?? "";

    const typed = /^\/\w*$/.test(box.value) ? box.value.slice(1).toLowerCase() : null;
    const commands = this.#screen.menu.filter(({ command }) => command.startsWith(typed ?? ""));
    $("#menu").hidden = commands.length === 0 || (typed === null && !this.#menuOpen);
    fill($("#menu"), commands, ({ command, description }) =>
      element("button", { onclick: () => this.#pick(command) }, element("b", {}, `/${command}`), description));

    remember("draft", box.value);
    box.style.height = "auto";
    box.style.height = `${box.scrollHeight}px`;
  }

  #pick(command) {
    if (/^\/\w*$/.test(box.value)) box.value = "";
    this.#menuOpen = false;
    this.#draw();
    this.#send({ text: `/${command}` });
  }
}
