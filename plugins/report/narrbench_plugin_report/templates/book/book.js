"use strict";
const form = document.getElementById("filters");
const { chapter, kind, label, only, previous, next, position } = form.elements;
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const sections = all(".manuscript section");
const rows = all(".row");
const notes = all(".manuscript .notes li");
const findings = notes.filter((note) => !note.classList.contains("half"));
const marks = new Map(notes.map((note) => [note, []]));
const noteOf = (mark) => document.getElementById(`note-${mark.dataset.note}`);
for (const mark of all("mark[data-note]")) marks.get(noteOf(mark)).push(mark);
let current = null;

const fits = (note, select, value = select.value) => !value || note.dataset[select.name] === value;
const findingOf = (note) =>
  note?.classList.contains("half") ? document.querySelector(note.querySelector("a").hash) : note;
const shown = () => findings.filter((note) => !note.hidden);
const placeOf = (note) => marks.get(note)[0] ?? note;
const toolbarBottom = () => form.getBoundingClientRect().bottom;
const chapterInView = () =>
  sections.findLast((s) => !s.hidden && s.getBoundingClientRect().top < form.offsetHeight + 40);

function draw() {
  for (const note of notes) {
    note.hidden = !(fits(note, kind) && fits(note, label));
    for (const mark of marks.get(note)) mark.classList.toggle("off", note.hidden);
  }
  const marked = "mark:not(.off), .notes li:not([hidden])";
  for (const part of [...rows, ...sections]) {
    const hidden = only.checked && !part.querySelector(marked);
    if (part.hidden !== hidden) part.hidden = hidden;
  }
  // Each choice says what it would leave, and one that would leave nothing cannot be made.
  for (const [select, other] of [[kind, label], [label, kind]]) {
    for (const option of all("option[data-name]", select)) {
      const count = findings.filter((f) => fits(f, other) && fits(f, select, option.value)).length;
      option.textContent = `${option.dataset.name} (${count})`;
      option.disabled = !count;
    }
  }
  all(".contents li").forEach((item, index) => {
    const section = sections[index];
    item.hidden = chapter.options[index].disabled = section.hidden;
    item.lastElementChild.textContent = all("li:not(.half, [hidden])", section).length || "";
  });
  choose(current?.hidden ? null : current);
}

function choose(note) {
  for (const old of all(".current")) old.classList.remove("current");
  current = note;
  if (note) for (const part of [note, ...marks.get(note)]) part.classList.add("current");
  const list = shown();
  position.value = `${list.indexOf(findingOf(note)) + 1 || "–"} / ${list.length}`;
}

function goTo(note) {
  choose(note);
  placeOf(note).scrollIntoView({ block: "center" });
}

// From the chosen finding while it is on the screen, and otherwise from where the reader is.
function step(forward) {
  const list = shown();
  if (!list.length) return;
  const box = (note) => placeOf(note).getBoundingClientRect();
  const inView =
    list.includes(findingOf(current)) && box(current).bottom > 0 && box(current).top < innerHeight;
  const edge = Math.min(toolbarBottom(), innerHeight);
  const below = inView
    ? list.indexOf(findingOf(current))
    : list.findIndex((note) => box(note).top >= edge);
  const index = forward ? (inView ? below + 1 : Math.max(below, 0)) : Math.max(below, 0) - 1;
  goTo(list.at(index % list.length));
}

function remember() {
  history.replaceState({ kind: kind.value, label: label.value, only: only.checked }, "");
}

function followLink() {
  const target = document.getElementById(location.hash.slice(1));
  if (marks.has(target) && !target.hidden) goTo(target);
}

form.addEventListener("input", (event) => {
  if (event.target === chapter) {
    sections[chapter.selectedIndex].scrollIntoView();
    return;
  }
  const edge = toolbarBottom();
  const reading = rows.findIndex((r) => !r.hidden && r.getBoundingClientRect().bottom > edge);
  const top = rows[reading]?.getBoundingClientRect().top;
  const stuck = form.getBoundingClientRect().top <= 0;
  draw();
  remember();
  // The reader keeps their place in the book.
  const kept = rows.slice(Math.max(reading, 0)).find((row) => !row.hidden);
  if (stuck && kept) scrollBy(0, kept.getBoundingClientRect().top - top);
});
previous.addEventListener("click", () => step(false));
next.addEventListener("click", () => step(true));
addEventListener("keydown", (event) => {
  const typing = event.ctrlKey || event.metaKey || event.altKey;
  if (typing || !["n", "p"].includes(event.key)) return;
  event.preventDefault();
  step(event.key === "n");
});
document.querySelector(".manuscript").addEventListener("click", (event) => {
  const link = event.target.closest("a");
  const mark = event.target.closest("mark:not(.off)");
  const note = mark ? noteOf(mark) : event.target.closest(".notes li");
  if (link && link.hash === location.hash) {
    event.preventDefault();
    followLink();
  } else if (note && !link) choose(note);
});
addEventListener("hashchange", () => {
  // A place that is reached by Back has a state, and the browser scrolls to where the reader was.
  if (!history.state) followLink();
  remember();
});
addEventListener("scroll", () => {
  chapter.selectedIndex = Math.max(sections.indexOf(chapterInView()), 0);
});
new ResizeObserver(() => {
  document.documentElement.style.setProperty("--toolbar", `${form.offsetHeight}px`);
}).observe(form);

form.hidden = false;
for (const select of [kind, label]) {
  select.value = history.state?.[select.name] ?? "";
  // The file may have been written again since, with other findings.
  if (!findings.some((f) => fits(f, kind) && fits(f, label)) || select.selectedIndex < 0) {
    select.value = "";
  }
}
only.checked = Boolean(history.state?.only && findings.length);
draw();
remember();
