// What every page needs. No script here ever parses text as markup.

const byId = (id) => document.getElementById(id);

const wordsOf = (query) => query.toLowerCase().split(/\s+/).filter(Boolean);

// h("p.fine", {title}, ...children) makes an element. A string child becomes
// text, and a child that is false, null or undefined is left out.
function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

// A browser may refuse storage to a local file. The page then forgets on closing.
const storage = {
  get(key) {
    try {
      return JSON.parse(localStorage.getItem(`scanbench:${key}`));
    } catch {
      return null;
    }
  },
  set(key, value) {
    try {
      localStorage.setItem(`scanbench:${key}`, JSON.stringify(value));
    } catch {}
  },
};

{
  const root = document.documentElement;
  root.dataset.theme = storage.get("theme") ?? "";
  byId("theme").onclick = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    root.dataset.theme = next === system ? "" : next;
    storage.set("theme", root.dataset.theme);
  };

  // Paper cannot unfold a table.
  let unfolded = [];
  addEventListener("beforeprint", () => {
    unfolded = [...document.querySelectorAll("main > section > details:not([open])")];
    for (const details of unfolded) details.open = true;
  });
  addEventListener("afterprint", () => {
    for (const details of unfolded) details.open = false;
  });
}
