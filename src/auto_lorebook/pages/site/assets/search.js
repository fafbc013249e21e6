// Search as one types. Its data is loaded when the box is first used.
"use strict";

{
  const LIMIT = 30;
  const SNIPPET = 170;
  const PATIENCE = 15_000; // milliseconds, times the number of the attempt
  const { element } = lore;
  const [box, found, results, tally] = ["search", "found", "results", "tally"].map((id) =>
    document.getElementById(id),
  );
  const loading = { attempts: 0, isUnderWay: false, hasFailed: false, timer: 0 };
  let index = null;
  let active = 0;
  let isEnterKept = false; // it was pressed before there was anything to open

  function refresh() {
    if (document.activeElement === box) show();
  }

  function load() {
    if (index || loading.isUnderWay) return;
    const attempt = ++loading.attempts;
    const after = (wait, act) => {
      clearTimeout(loading.timer);
      loading.timer = setTimeout(act, wait);
    };
    const retry = () => {
      loading.isUnderWay = false;
      refresh();
    };
    // A new address gets past a cache that holds a broken copy, or waits on a stalled one.
    const script = element("script", { src: `${lore.root}assets/search-data.js${attempt > 1 ? `?${attempt}` : ""}` });
    const settle = () => {
      script.remove();
      if (index) return;
      if (window.loreSearch) index = new SearchIndex(window.loreSearch, () => found.hidden || show(true));
      else if (attempt === loading.attempts) {
        loading.hasFailed = true;
        after(Math.min(PATIENCE, 500 * 2 ** attempt), retry);
      }
      refresh();
    };
    script.addEventListener("load", settle);
    script.addEventListener("error", settle);
    loading.isUnderWay = true;
    after(PATIENCE * attempt, () => index || retry());
    document.head.append(script);
  }

  function marked(text, isHit) {
    const pieces = text.split(/(\s+)/);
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

  function row({ page, text, anchor, label }, at, isHit) {
    const href = `${lore.root}${page.url}${anchor ? `#${anchor}` : ""}`;
    return element(
      "a",
      { href, id: `result-${at}`, class: page.category, role: "option", tabindex: -1 },
      lore.icon(page.category),
      element("b", {}, page.name, lore.label(label)),
      element("p", { dir: "auto" }, ...marked(text ?? "", isHit)),
    );
  }

  function open(wanted) {
    found.hidden = !wanted;
    box.setAttribute("aria-expanded", wanted);
  }

  function activate(at) {
    const rows = [...results.children];
    box.removeAttribute("aria-activedescendant");
    active = rows.length && (at + rows.length) % rows.length;
    if (!rows.length) return;
    rows.forEach((one, number) => one.setAttribute("aria-selected", number === active));
    box.setAttribute("aria-activedescendant", rows[active].id);
    rows[active].scrollIntoView({ block: "nearest" });
  }

  function summary({ count, isLoose }) {
    if (!index) return loading.hasFailed ? "Search could not load. Trying again…" : "Loading the search…";
    if (!index.isRead) return "Still searching…";
    if (!count) return "Nothing is known of that.";
    if (isLoose) return "Nothing has all those words. These names have some.";
    const { ENOUGH } = SearchIndex;
    if (count > ENOUGH) return `The first ${LIMIT} of more than ${ENOUGH.toLocaleString()} results`;
    const all = `${count.toLocaleString()} result${count === 1 ? "" : "s"}`;
    return count > LIMIT ? `The first ${LIMIT} of ${all}` : all;
  }

  function show(keepPlace = false) {
    load();
    open(Boolean(box.value.trim()));
    if (found.hidden) return;
    const answer = index?.search(box.value, LIMIT) ?? { hits: [] };
    results.replaceChildren(...answer.hits.map((hit, at) => row(hit, at, answer.isHit)));
    tally.textContent = summary(answer);
    activate(keepPlace ? active : 0);
    if (isEnterKept) enter();
  }

  function enter() {
    isEnterKept = !index?.isRead && !results.children.length;
    results.children[active]?.click();
  }

  function close() {
    isEnterKept = false;
    open(false);
  }

  box.addEventListener("focus", () => show());
  box.addEventListener("input", () => {
    isEnterKept = false;
    show();
  });
  box.addEventListener("blur", close);
  box.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (found.hidden && event.key === "Enter") show();
    if (found.hidden) return;
    if (event.key === "ArrowDown") activate(active + 1);
    else if (event.key === "ArrowUp") activate(active - 1);
    else if (event.key === "Enter") enter();
    else if (event.key === "Escape") close();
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
  refresh(); // On a slow line, the reader may have begun to type before this script came.
}
