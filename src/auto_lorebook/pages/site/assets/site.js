// The theme, and links to folded facts. It loads before the page, so that no wrong theme flashes.
"use strict";

const lore = {
  root: document.documentElement.dataset.root,

  // Text only ever enters the page as text nodes.
  element(tag, attributes = {}, ...children) {
    const drawn = ["svg", "g", "use", "path", "circle", "text", "svg:a"].includes(tag);
    const made = drawn
      ? document.createElementNS("http://www.w3.org/2000/svg", tag.replace("svg:", ""))
      : document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  },

  icon(name) {
    const use = lore.element("use", { href: `#i-${name}` });
    return lore.element("svg", { class: "icon", "aria-hidden": "true" }, use);
  },

  label: (word) => (word ? lore.element("span", { class: `label ${word}` }, word) : ""),
};

{
  const page = document.documentElement;
  const KEY = "auto-lorebook-theme";
  const remembering = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null; // Some browsers refuse storage to a file.
    }
  };
  const kept = remembering((storage) => storage.getItem(KEY));
  if (kept) page.dataset.theme = kept;
  page.classList.add("scripted");

  const switchTheme = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    page.dataset.theme = (page.dataset.theme || system) === "dark" ? "light" : "dark";
    remembering((storage) => storage.setItem(KEY, page.dataset.theme));
  };

  const unfold = () => {
    const target = document.getElementById(location.hash.slice(1));
    const fold = target?.closest("details");
    if (!fold) return;
    fold.open = true;
    target.scrollIntoView();
  };

  addEventListener("hashchange", unfold);
  addEventListener("DOMContentLoaded", () => {
    document.getElementById("theme").addEventListener("click", switchTheme);
    const here = document.querySelector(".top nav [aria-current]");
    if (here) here.parentNode.scrollLeft = here.offsetLeft - innerWidth / 2;
    unfold();
  });
}
