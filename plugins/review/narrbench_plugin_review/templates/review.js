const $ = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const { id, items, words, language } = JSON.parse($("#data").textContent);
const inPairs = "a" in items[0];
const KEYS = inPairs
  ? { a: "A", 1: "A", b: "B", 2: "B", t: "tie", 3: "tie" }
  : { p: "pass", 1: "pass", f: "fail", 2: "fail" };
// The editor needs neither: one is plain to see, and the other can hint at the answer.
const NOT_SHOWN = ["caseId", "language"];
const store = `narrbench-review-${id}`;
const state = { at: 0, language, rater: "", choices: {}, notes: {} };
let canKeep = true;

function recall() {
  try {
    Object.assign(state, JSON.parse(localStorage.getItem(store)));
  } catch {
    canKeep = false;
  }
}

function keep() {
  try {
    localStorage.setItem(store, JSON.stringify(state));
  } catch {
    canKeep = false;
  }
}

function say(word, values = {}) {
  return words[state.language][word].replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function story({ title, scenes }, heading, lang) {
  const row = (kind, text) => {
    const paragraph = Object.assign(element("p", "", text), { lang, dir: "auto" });
    return text ? element("div", kind, element("div", "row", paragraph)) : "";
  };
  const pages = scenes.flatMap(({ text, sceneDescription: picture }) => [
    row("", text),
    row("aside", picture && `${say("picture")}: ${picture}`),
  ]);
  return element("article", "card", heading && element("h2", "", heading), row("title", title), ...pages);
}

function brief(input) {
  const names = words[state.language].fields;
  const text = (value) =>
    Array.isArray(value) ? value.map(text).join(", ") : typeof value === "object" ? JSON.stringify(value) : `${value}`;
  return [...new Set([...Object.keys(names), ...Object.keys(input)])]
    .filter((key) => input[key] != null && text(input[key]) && !NOT_SHOWN.includes(key))
    .map((key) => element("div", "", element("dt", "", names[key] ?? key), element("dd", "", text(input[key]))));
}

const unanswered = () => items.filter((item) => !state.choices[item.id]);

function show() {
  const item = items[state.at];
  const left = unanswered().length;
  keep();
  document.documentElement.lang = $("#language").value = state.language;
  document.title = say("title");
  for (const part of all("[data-word]")) part.textContent = say(part.dataset.word);
  const place = item ? `${say("place", { n: state.at + 1, total: items.length })} · ` : "";
  $("#place").textContent = place + say("done", { n: items.length - left });
  Object.assign($("progress"), { max: items.length, value: items.length - left });
  $("#kept").textContent = say(canKeep ? "kept" : "notKept");
  $("#item").hidden = $("#next").disabled = !item;
  $("#end").hidden = Boolean(item);
  $("#previous").disabled = state.at === 0;
  $("#download").disabled = $("#finish").disabled = left === items.length;
  for (const button of all("[data-choice]")) {
    button.hidden = !item;
    button.setAttribute("aria-pressed", button.dataset.choice === state.choices[item?.id]);
  }
  if (!item) {
    $("#end h1").textContent = left ? say("unfinished", { n: left }) : say("finished");
    $("#resume").hidden = !left;
    $("#rater").value = state.rater;
    return;
  }
  const stories = inPairs
    ? [story(item.a, say("story", { side: "A" }), item.language), story(item.b, say("story", { side: "B" }), item.language)]
    : [story(item.output, "", item.language)];
  $("#brief").replaceChildren(...brief(item.input));
  $("#stories").replaceChildren(...stories);
  $("#note").value = state.notes[item.id] ?? "";
}

function go(to) {
  state.at = Math.max(0, Math.min(items.length, to));
  show();
  scrollTo(0, 0);
  $("main:not([hidden]) h1").focus({ preventScroll: true });
}

function choose(choice) {
  const item = items[state.at];
  if (!item) return;
  state.choices[item.id] = choice;
  // A failure is worth a reason, so the page waits for one.
  if (choice !== "fail" || state.notes[item.id]) return go(state.at + 1);
  show();
  $("#note").focus();
}

function download() {
  const rater = state.rater.trim() || undefined;
  const lines = items
    .filter((item) => state.choices[item.id])
    .map((item) => {
      const label = { [inPairs ? "winner" : "label"]: state.choices[item.id] };
      return `${JSON.stringify({ id: item.id, ...label, note: state.notes[item.id] ?? "", rater, ...item })}\n`;
    });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(lines, { type: "application/jsonl" }));
  link.download = `labels${rater ? `-${rater}` : ""}.jsonl`;
  link.click();
}

function press(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  // A key that is held down must not answer for stories that nobody has read.
  if (event.target.matches("input, select") || (event.repeat && event.target !== $("#note"))) return;
  const key = event.key.toLowerCase();
  if (event.target === $("#note")) {
    if (key === "escape") $("#item h1").focus({ preventScroll: true });
    else if (key !== "enter" || event.shiftKey) return;
    else if (state.choices[items[state.at].id]) go(state.at + 1);
    else $("#item h1").focus({ preventScroll: true });
  } else if (Object.hasOwn(KEYS, key)) choose(KEYS[key]);
  else if (key === "arrowleft") go(state.at - 1);
  else if (key === "arrowright") go(state.at + 1);
  else if (key === "n") $("#note").focus();
  else return;
  event.preventDefault();
}

function onInput(selector, change) {
  $(selector).addEventListener("input", (event) => {
    change(event.target.value);
    keep();
  });
}

for (const code in words) $("#language").append(new Option(words[code].language, code));
for (const button of all("[data-choice]")) button.addEventListener("click", () => choose(button.dataset.choice));
for (const button of all("#download, #finish")) button.addEventListener("click", download);
$("#previous").addEventListener("click", () => go(state.at - 1));
$("#next").addEventListener("click", () => go(state.at + 1));
$("#resume").addEventListener("click", () => go(items.indexOf(unanswered()[0])));
onInput("#note", (text) => (state.notes[items[state.at].id] = text));
onInput("#rater", (name) => (state.rater = name));
onInput("#language", (code) => {
  state.language = code;
  show();
});
addEventListener("keydown", press);
// A second tab must not write over the answers given in this one.
addEventListener("storage", (event) => {
  if (event.key !== store || !event.newValue) return;
  const { choices, notes } = JSON.parse(event.newValue);
  Object.assign(state, { choices, notes });
});
recall();
show();
