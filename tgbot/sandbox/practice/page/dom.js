// Small helpers. Text only ever enters the page as text nodes, never as markup.

export const $ = (selector) => document.querySelector(selector);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

/** Gives a node the colour of one of the people, or the bot's. */
export function coloured(node, name, people) {
  node.style.setProperty("--hue", `var(--hue-${people.indexOf(name) + 1})`);
  return node;
}

const drawn = new WeakMap();

/** Redraws a list only when its data changed, so that a tap in progress keeps its target. */
export function fill(parent, items, draw) {
  const signature = JSON.stringify(items);
  if (drawn.get(parent) === signature) return;
  drawn.set(parent, signature);
  parent.replaceChildren(...items.map(draw));
}

const DAY = new Intl.DateTimeFormat("ru", { weekday: "short", day: "2-digit", month: "2-digit", timeZone: "UTC" });
const TIME = new Intl.DateTimeFormat("ru", { timeStyle: "short", timeZone: "UTC" });

export const calendarDay = (seconds, utcOffset) => DAY.format((seconds + utcOffset) * 1000).replace(",", "");

/** In the game's time zone, as on the bot's cards, and not in the browser's. */
export const clockTime = (seconds, utcOffset) => TIME.format((seconds + utcOffset) * 1000);
