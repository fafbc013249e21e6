// Search as one types. Its data is loaded when the box is first used.
"use strict";

{
  const LIMIT = 30;
  const SNIPPET = 170;
  const { element, fold } = lore;
  const [box, found, results, tally] = ["search", "found", "results", "tally"].map((id) =>
    document.getElementById(id),
  );
  let pages = null;
  let loading = false;
  let active = 0;

  // Words with a space before each, so that " ma" finds those that begin with "ma".
  const spaced = (text) => ` ${fold(text).replace(/[^\p{L}\p{N}\p{M}]+/gu, " ").trim()}`;
  // Scripts that are written without spaces match anywhere.
  const UNSPACED = /^[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff]/;
  const termsOf = (query) =>
    spaced(query).split(" ").filter(Boolean).map((word) => (UNSPACED.test(word) ? word : ` ${word}`));

  function load() {
    if (loading) return;
    loading = true;
    const script = element("script", { src: `${lore.root}assets/search-data.js` });
    script.addEventListener("load", () => {
      pages = window.loreSearch.map((page) => ({
        ...page,
        key: spaced(page.name),
        keys: [page.name, ...(page.aliases ?? [])].map(spaced),
        about: spaced([page.blurb, ...(page.tags ?? [])].join(" ")),
        said: page.texts.map(([text]) => spaced(text)),
      }));
      if (document.activeElement === box) show();
    });
    document.head.append(script);
  }

  function search(terms) {
    const phrase = terms.join("");
    const holds = (...texts) => terms.every((term) => texts.some((text) => text.includes(term)));
    const hits = [];
    for (const page of pages) {
      const named = page.keys.findIndex((key) => holds(key));
      if (named >= 0) {
        const key = page.keys[named];
        const score = 10 + 4 * (key === phrase) + 2 * key.startsWith(phrase) + (named === 0);
        const text = named ? `Also called ${page.aliases[named - 1]}` : page.blurb;
        hits.push({ page, text, label: page.label, score: score + 1 - 1 / (1 + page.texts.length) });
        continue;
      }
      const before = hits.length;
      page.said.forEach((said, at) => {
        if (!holds(said, page.key)) return;
        const [text, anchor, label] = page.texts[at];
        hits.push({ page, text, anchor, label, score: 1 + holds(said) + said.includes(phrase) });
      });
      if (hits.length === before && holds(page.about, page.key)) {
        hits.push({ page, text: page.blurb, label: page.label, score: 4 });
      }
    }
    return hits.sort((one, other) => other.score - one.score);
  }

  function marked(text, terms) {
    const pieces = text.split(/(\s+)/);
    const isHit = (piece) => terms.some((term) => spaced(piece).includes(term));
    const first = text.length > SNIPPET ? Math.max(0, pieces.findIndex(isHit) - 12) : 0;
    const shown = first ? ["… "] : [];
    let room = SNIPPET;
    for (const piece of pieces.slice(first)) {
      if (room <= 0) return [...shown, "…"];
      const part = piece.slice(0, SNIPPET);
      shown.push(isHit(piece) ? element("mark", {}, part) : part);
      room -= piece.length;
    }
    return shown;
  }

  function row({ page, text, anchor, label }, at, terms) {
    const href = `${lore.root}${page.url}${anchor ? `#${anchor}` : ""}`;
    return element(
      "a",
      { href, id: `result-${at}`, class: page.category, role: "option", tabindex: -1 },
      lore.icon(page.category),
      element("b", {}, page.name, lore.label(label)),
      element("p", { dir: "auto" }, ...marked(text ?? "", terms)),
    );
  }

  function open(wanted) {
    found.hidden = !wanted;
    box.setAttribute("aria-expanded", wanted);
  }

  function activate(at) {
    const rows = [...results.children];
    box.removeAttribute("aria-activedescendant");
    if (!rows.length) return;
    active = (at + rows.length) % rows.length;
    rows.forEach((one, number) => one.setAttribute("aria-selected", number === active));
    box.setAttribute("aria-activedescendant", rows[active].id);
    rows[active].scrollIntoView({ block: "nearest" });
  }

  function show() {
    load();
    open(Boolean(pages && box.value.trim()));
    if (found.hidden) return;
    const terms = termsOf(box.value);
    const hits = terms.length ? search(terms) : [];
    results.replaceChildren(...hits.slice(0, LIMIT).map((hit, at) => row(hit, at, terms)));
    const all = `${hits.length.toLocaleString()} result${hits.length === 1 ? "" : "s"}`;
    tally.textContent = hits.length > LIMIT ? `The first ${LIMIT} of ${all}` : all;
    if (!hits.length) tally.textContent = "Nothing is known of that.";
    activate(0);
  }

  box.addEventListener("focus", show);
  box.addEventListener("input", show);
  box.addEventListener("blur", () => open(false));
  box.addEventListener("keydown", (event) => {
    if (found.hidden || event.isComposing) return;
    if (event.key === "ArrowDown") activate(active + 1);
    else if (event.key === "ArrowUp") activate(active - 1);
    else if (event.key === "Enter") results.children[active]?.click();
    else if (event.key === "Escape") open(false);
    else return;
    event.preventDefault();
  });
  // The box keeps the focus, or the list would close before a click landed.
  found.addEventListener("mousedown", (event) => event.preventDefault());
  results.addEventListener("click", () => box.blur());
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input[type=search]")) return;
    event.preventDefault();
    box.focus();
    box.select();
  });
}
