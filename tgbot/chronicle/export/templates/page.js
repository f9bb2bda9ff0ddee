"use strict";
// The page is whole without this. Sheets come ready-made, on the beats at which they changed.

const byId = (id) => document.getElementById(id);
const beats = [...document.querySelectorAll("main article")];

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function setUpFilters() {
  const form = byId("filters");
  const folded = (text) => text.toLowerCase().replaceAll("ё", "е").trim();

  function apply() {
    const off = [...form.elements.kind].filter((box) => !box.checked).map((box) => box.value);
    const who = form.elements.who.value;
    const words = folded(form.elements.words.value);
    for (const beat of beats) {
      beat.hidden =
        off.some((kind) => beat.classList.contains(kind)) ||
        (who !== "" && !beat.dataset.who.split(" ").includes(who)) ||
        (words !== "" && !folded(beat.textContent).includes(words));
    }
    for (const block of document.querySelectorAll(".block")) {
      block.hidden = !block.querySelector("article:not([hidden])");
    }
    byId("nothing").hidden = beats.some((beat) => !beat.hidden);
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

  function select(place) {
    slider.value = place;
    const beat = beats[slider.valueAsNumber];
    document.querySelector(".current")?.classList.remove("current");
    beat.classList.add("current");
    document.querySelector("output").value = beat.querySelector("footer").lastChild.textContent;
    drawSheets(slider.valueAsNumber);
    return beat;
  }

  function showSheets(open) {
    sheets.hidden = !open;
    toggle.setAttribute("aria-expanded", open);
  }

  function travel(place) {
    showSheets(true);
    select(place).scrollIntoView();
  }

  slider.max = beats.length - 1;
  slider.addEventListener("input", () => travel(slider.valueAsNumber));
  byId("back").addEventListener("click", () => travel(slider.valueAsNumber - 1));
  byId("forward").addEventListener("click", () => travel(slider.valueAsNumber + 1));
  toggle.addEventListener("click", () => showSheets(sheets.hidden));
  document.querySelector("main").addEventListener("click", (event) => {
    const beat = event.target.closest("article");
    if (beat) select(beats.indexOf(beat));
  });
  select(beats.length - 1);
  byId("time").hidden = false;
}

if (beats.length) {
  setUpFilters();
  setUpSlider();
}
