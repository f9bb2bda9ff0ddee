"use strict";
// The page is whole without this. Sheets come ready-made, on the beats at which they changed.

const READING_LINE = 30; // Pixels from the top of the screen.
const byId = (id) => document.getElementById(id);
const beats = [...document.querySelectorAll("main article")];

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function setUpFilters(onChange) {
  const form = byId("filters");
  const folded = (text) => text.toLowerCase().replaceAll("ё", "е").trim();

  function apply() {
    const boxes = [...form.elements.kind];
    const onlyUndone = boxes.every((box) => box.checked === (box.value === "undone"));
    const off = boxes.filter((box) => !box.checked).map((box) => box.value);
    const who = form.elements.who.value;
    const words = folded(form.elements.words.value);
    for (const beat of beats) {
      const is = (kind) => beat.classList.contains(kind);
      beat.hidden =
        (onlyUndone ? !is("undone") : off.some(is)) ||
        (who !== "" && !beat.dataset.who.split(" ").includes(who)) ||
        (words !== "" && !folded(beat.textContent).includes(words));
    }
    for (const block of document.querySelectorAll(".block")) {
      block.hidden = !block.querySelector("article:not([hidden])");
    }
    byId("nothing").hidden = beats.some((beat) => !beat.hidden);
    onChange();
  }

  form.addEventListener("input", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.hidden = false;
}

function sheetVersions() {
  const versions = new Map();
  beats.forEach((beat, place) => {
    for (const [id, sheet] of Object.entries(JSON.parse(beat.dataset.sheets ?? "{}"))) {
      if (!versions.has(id)) versions.set(id, []);
      versions.get(id).push({ place, sheet });
    }
  });
  return [...versions.values()];
}

function sheetCard([name, ...lines], before) {
  const list = element("ul", "", "lines");
  for (const line of lines) {
    const row = element("li", "", before?.length && !before.includes(line) ? "changed" : "");
    const cut = line.indexOf(": ") + 2;
    if (cut > 1) row.append(element("span", line.slice(0, cut)), element("b", line.slice(cut)));
    else row.append(line);
    list.append(row);
  }
  const card = element("div", "", before ? "sheet touched" : "sheet");
  card.append(element("h3", name), list);
  return card;
}

function setUpSlider() {
  const versions = sheetVersions();
  const [slider, sheets, toggle] = ["slider", "sheets", "toggle"].map(byId);

  function drawSheets(place) {
    const cards = versions.flatMap((own) => {
      const last = own.findLastIndex((version) => version.place <= place);
      if (last < 0 || !own[last].sheet.length) return [];
      const before = own[last].place === place ? (own[last - 1]?.sheet ?? []) : null;
      return [sheetCard(own[last].sheet, before)];
    });
    sheets.replaceChildren(...(cards.length ? cards : [element("p", "Персонажей ещё нет.")]));
    const touched = sheets.querySelector(".touched");
    if (touched) sheets.scrollLeft = touched.offsetLeft - sheets.firstChild.offsetLeft;
    sheets.querySelector(".changed")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  // The slider runs over the beats that the filters leave. `step` counts among those.
  let shown = [];
  let current = beats.length - 1;
  let travelledTo = null;

  function select(step) {
    slider.value = step;
    current = shown[slider.valueAsNumber];
    const beat = beats[current];
    document.querySelector(".current")?.classList.remove("current");
    beat.classList.add("current");
    document.querySelector("output").value = beat.querySelector("footer").lastChild.textContent;
    drawSheets(current);
    return beat;
  }

  function showSheets(open) {
    sheets.hidden = !open;
    toggle.setAttribute("aria-expanded", open);
  }

  function travel(step) {
    showSheets(true);
    select(step).scrollIntoView();
    travelledTo = scrollY;
  }

  function followFilters() {
    shown = [...beats.keys()].filter((place) => !beats[place].hidden);
    byId("time").hidden = !shown.length;
    slider.max = shown.length - 1;
    if (shown.length) select(Math.max(shown.findLastIndex((place) => place <= current), 0));
  }

  // The beat being read is the first whose end is on the screen, or else the last.
  function followScrolling() {
    if (scrollY === travelledTo || !shown.length) return;
    travelledTo = null;
    let [low, high] = [0, shown.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (beats[shown[middle]].getBoundingClientRect().bottom > READING_LINE) high = middle;
      else low = middle + 1;
    }
    if (shown[low] !== current) select(low);
  }

  slider.addEventListener("input", () => travel(slider.valueAsNumber));
  byId("back").addEventListener("click", () => travel(slider.valueAsNumber - 1));
  byId("forward").addEventListener("click", () => travel(slider.valueAsNumber + 1));
  toggle.addEventListener("click", () => showSheets(sheets.hidden));
  addEventListener("scroll", followScrolling, { passive: true });
  document.querySelector("main").addEventListener("click", (event) => {
    const beat = event.target.closest("article");
    if (!beat) return;
    select(shown.indexOf(beats.indexOf(beat)));
    travelledTo = scrollY;
  });
  followFilters();
  return followFilters;
}

if (beats.length) setUpFilters(setUpSlider());
