"use strict";
const { entries, choices } = JSON.parse(document.getElementById("index").textContent);
const [form, list, more, shown] = ["filters", "list", "more", "shown"].map((id) =>
  document.getElementById(id),
);
const sources = [...list.children, ...document.querySelectorAll('script[type="text/html"]')];
const step = Number(list.dataset.step);
let limit = step;

// An option shows a name with its control characters spelled out, so it is found by position.
const chosen = (name) => choices[name][form.elements[name].selectedIndex - 1];
const allows = (wanted, values) => wanted === undefined || values.includes(wanted);
const fold = (text) => text.normalize("NFKC").toLowerCase();

const isSpoiled = ([, ...is]) => ["failed", "accepted", "error"].some((state) => is.includes(state));

function matching() {
  const { outcome, generator, evaluator, language, tag } = Object.fromEntries(
    Object.keys(choices).map((name) => [name, chosen(name)]),
  );
  const words = fold(form.elements.words.value).split(/\s+/).filter(Boolean);
  const matches = (entry) =>
    allows(generator, [entry.generator]) &&
    allows(language, [entry.language]) &&
    allows(tag, entry.tags) &&
    entry.checks.some(([name, ...is]) => allows(evaluator, [name]) && allows(outcome, is)) &&
    // One passed check among failed ones does not make a case that passed.
    (outcome !== "passed" || evaluator !== undefined || !entry.checks.some(isSpoiled)) &&
    words.every((word) => (entry.folded ??= fold(entry.words)).includes(word));
  return [...entries.keys()].filter((number) => matches(entries[number]));
}

function element(number) {
  if (sources[number].tagName === "SCRIPT") {
    const template = document.createElement("template");
    template.innerHTML = sources[number].textContent;
    sources[number] = template.content.firstElementChild;
  }
  const evaluator = chosen("evaluator");
  sources[number].querySelectorAll(".checks > li").forEach((row, position) => {
    row.hidden = !allows(evaluator, [entries[number].checks[position][0]]);
  });
  return sources[number];
}

function draw(most) {
  limit = most;
  const numbers = matching();
  list.replaceChildren(...numbers.slice(0, limit).map(element));
  more.hidden = numbers.length <= limit;
  const [drawn, all] = [list.children.length, numbers.length].map((n) => n.toLocaleString("en"));
  shown.textContent = numbers.length
    ? `Showing ${drawn} of ${all}, worst first.`
    : "No case matches.";
}

form.addEventListener("input", () => draw(step));
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => draw(limit + step));
for (const link of document.querySelectorAll("a[data-outcome]")) {
  link.addEventListener("click", () => {
    form.reset();
    form.elements.outcome.value = link.dataset.outcome;
    draw(step);
  });
}
// A linked case may be filtered out, or not drawn yet.
function reveal(hash) {
  const number = Number(/^#case-(\d+)$/.exec(hash)?.[1]);
  if (!(number in entries)) return;
  form.reset();
  draw(step);
  if (number >= step) list.prepend(element(number));
  sources[number].open = true;
  sources[number].scrollIntoView();
}

for (const link of document.querySelectorAll('a[href^="#case-"]')) {
  link.addEventListener("click", () => reveal(link.hash));
}
// After Back, the browser restores the filters' choices.
addEventListener("pageshow", () => setTimeout(() => location.hash.startsWith("#case-") || draw(limit)));
form.hidden = false;
draw(step);
reveal(location.hash);
