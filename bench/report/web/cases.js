// The list of cases: filters, search, keys and links.

const pageLength = 100;
const maxFacetValues = 40; // as for groups: a tag with more is a note or an id

// A case's sheet is parsed when it is first needed.
class Entry {
  #element;
  #sheet;
  #text;

  constructor(element) {
    Object.assign(this, JSON.parse(element.textContent));
    this.#element = element.nextElementSibling;
  }

  get sheet() {
    return (this.#sheet ??= JSON.parse(this.#element.textContent));
  }

  // text is what a search reads: the case and the replies, but not our prompts.
  get text() {
    if (this.#text === undefined) {
      const { given = [], truth = [], arms = [], texts } = this.#sheet ?? JSON.parse(this.#element.textContent);
      const replies = arms.flatMap((arm) => arm.replies);
      const said = new Set(replies.flatMap(({ answers = [], rationale, talk = [] }) => [...answers, rationale, ...talk.map(({ reply }) => reply)]));
      this.#text = [
        this.id, Object.values(this.facets), [...given, ...truth].map(([, value]) => value),
        [...said].map((text) => texts[text]), replies.map(({ status, error }) => [status !== "ok" ? status : "", error]),
      ].flat(3).join("\n").toLowerCase();
    }
    return this.#text;
  }

  facet(name) {
    return name === "verdict" ? this.verdict : this.facets[name];
  }
}

const entries = [...document.querySelectorAll("script.row")].map((element) => new Entry(element));
const selects = new Map(); // by facet
let matches = entries;
let current;
let page = 0;

function addSelect(name) {
  const counts = new Map();
  for (const value of entries.map((entry) => entry.facet(name))) {
    if (value !== undefined) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  if (counts.size > maxFacetValues) return;
  const values = [...counts.keys()].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  const select = h("select", { name, ariaLabel: facetName(name), onchange: () => refilter() },
    h("option", { value: "" }, `Any ${facetName(name)}`),
    values.map((value) => h("option", { value }, `${name === "verdict" ? "" : `${facetName(name)} `}${value} (${counts.get(value)})`)));
  select.hidden = name !== "verdict" && counts.get(values[0]) === entries.length;
  selects.set(name, select);
  byId("facets").append(select);
}

// filters returns what is set, as it appears in a link.
function filters() {
  const all = [...selects].map(([name, { value }]) => [name, value]);
  return [...all, ["search", byId("search").value]].filter(([, value]) => value);
}

function filter() {
  const facets = filters().filter(([name]) => selects.has(name));
  const words = wordsOf(byId("search").value);
  matches = entries.filter((entry) =>
    facets.every(([name, value]) => entry.facet(name) === value) && words.every((word) => entry.text.includes(word)));
  byId("clear").hidden = filters().length === 0;
}

function refilter() {
  filter();
  choose(matches.includes(current) ? current : matches[0]);
}

// choose shows a case, and puts it in the address so that it can be linked to.
function choose(entry) {
  show(entry);
  history.replaceState(null, "", `#${new URLSearchParams([...filters(), ...(entry ? [["case", entry.id]] : [])])}`);
}

function show(entry, otherwise = "No case matches.") {
  if (entry !== current || !entry) {
    galleries.next = undefined;
    byId("case").replaceChildren(...(entry ? drawCase(entry, move).filter(Boolean) : [h("p.muted", otherwise)]));
  }
  current = entry;
  turnTo(Math.floor(Math.max(0, matches.indexOf(entry)) / pageLength));
}

function move(by) {
  const next = matches[matches.indexOf(current) + by];
  if (!next) return;
  choose(next);
  const { top } = byId("case").getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) byId("case").scrollIntoView();
}

function turnTo(number) {
  page = number;
  const from = page * pageLength;
  const shown = matches.slice(from, from + pageLength);
  const list = byId("list");
  const hadFocus = list.contains(document.activeElement);
  list.replaceChildren(...shown.map((entry) =>
    h("li", h("button", { ariaCurrent: entry === current, onclick: () => choose(entry) },
      h("b", entry.id), h("span.verdict", mark(entry.verdict), entry.verdict),
      h("small", entry.gold || "no gold answer", entry.verdict !== "correct" && entry.answer && ` → ${entry.answer}`)))));
  const count = (n) => n.toLocaleString("en");
  const paged = matches.length > pageLength;
  byId("count").textContent = paged
    ? `${count(from + 1)} to ${count(from + shown.length)} of ${count(matches.length)}`
    : `${count(matches.length)} of ${count(entries.length)} cases`;
  Object.assign(byId("earlier"), { hidden: !paged, disabled: page === 0 });
  Object.assign(byId("later"), { hidden: !paged, disabled: from + pageLength >= matches.length });

  // scrollIntoView would move the page as well as the list.
  const chosen = list.querySelector("[aria-current=true]");
  if (hadFocus) chosen?.focus({ preventScroll: true });
  list.scrollTop = chosen ? Math.min(chosen.offsetTop, Math.max(list.scrollTop, chosen.offsetTop + chosen.offsetHeight - list.clientHeight)) : 0;
}

// follow obeys a link such as #case=c1 or #verdict=perception&level=2.
function follow(hash) {
  const wanted = new URLSearchParams(hash.slice(1));
  for (const [name, select] of selects) {
    select.value = wanted.get(name) ?? "";
    if (select.selectedIndex < 0) select.value = "";
  }
  byId("search").value = wanted.get("search") ?? "";
  filter();
  const id = wanted.get("case");
  if (id === null) show(matches[0]);
  else show(entries.find((entry) => entry.id === id), `This run has no case “${id}”.`);
}

function followAddress() {
  if (!location.hash.includes("=")) return;
  follow(location.hash);
  byId("cases").scrollIntoView();
}

function countLabels() {
  const { length } = labels.rows(entries);
  Object.assign(byId("download"), { disabled: length === 0, textContent: length ? `Download labels (${length})` : "Download labels" });
}

// illustrate gives each verdict on the first screen the image of one of its cases.
function illustrate(card) {
  for (const { id, sheet } of entries.filter(({ verdict }) => verdict === card.dataset.verdict).slice(0, 20)) {
    const gallery = sheet.galleries?.find(({ audit }) => audit?.best) ?? sheet.galleries?.[0];
    const slide = gallery?.slides[(gallery.audit?.best || Math.ceil(gallery.slides.length / 2)) - 1];
    if (slide && sourceOf(sheet.pictures[slide.picture])) {
      card.prepend(h("span.cover", { title: `${id}, ${armName(gallery.arm)} arm` }, frame(sheet, slide.picture)));
      return;
    }
  }
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, select")) {
    if (event.key === "Enter") event.target.blur();
    return;
  }
  const grade = (label) => () => document.querySelector(`#case .reply:first-child .grading [value=${label}]`)?.click();
  const step = (by) => () => viewer.step(by);
  const { top, bottom } = byId("cases").getBoundingClientRect();
  const inView = top < innerHeight / 2 && bottom > innerHeight / 2; // a stray key must not grade what is off the screen
  const action = (viewer.dialog.open
    ? { o: toggleOutline, j: step(1), k: step(-1), ArrowRight: step(1), ArrowLeft: step(-1) }
    : {
        o: toggleOutline, j: () => move(1), k: () => move(-1), "/": () => byId("search").focus(),
        ...(inView && { a: galleries.next, y: grade("yes"), n: grade("no"), ArrowRight: () => move(1), ArrowLeft: () => move(-1) }),
      })[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
}

const facetNames = new Set(entries.flatMap((entry) => Object.keys(entry.facets)).sort());
new Set(["verdict", ...["level", "task"].filter((name) => facetNames.has(name)), ...facetNames]).forEach(addSelect);
byId("search").oninput = refilter;
byId("clear").onclick = () => {
  for (const control of [...selects.values(), byId("search")]) control.value = "";
  refilter();
};
byId("earlier").onclick = () => turnTo(page - 1);
byId("later").onclick = () => turnTo(page + 1);
byId("download").onclick = () => labels.download(entries);
addEventListener("keydown", onKey);
addEventListener("hashchange", followAddress);
addEventListener("click", ({ target }) => {
  if (target.closest("a")?.hash === location.hash) followAddress(); // the browser sees no change
});
document.querySelectorAll("#verdicts > a").forEach(illustrate);
countLabels();
follow("");
followAddress();
