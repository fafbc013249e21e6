// What the reader does with the graph: filter, choose, pan and zoom, by pointer or by keyboard.
"use strict";

{
  const NEIGHBOURS = 40;
  const { element, fold } = lore;
  const byId = (id) => document.getElementById(id);
  const [svg, panel, find] = ["graph", "chosen", "find"].map(byId);
  const switches = document.querySelector(".switches");
  const { nodes, relations, links } = window.loreGraph;

  const upright = svg.clientHeight > svg.clientWidth;
  for (const node of nodes) {
    Object.assign(node, { ties: [], key: fold(node.name) }, upright && { x: node.y, y: node.x });
  }
  const between = (from, to, rest) => ({ from: nodes[from], to: nodes[to], ...rest });
  const ties = [
    ...relations.map(([from, to, type, status, secret]) =>
      between(from, to, { type: type.replaceAll("_", " "), status, secret, strong: true }),
    ),
    ...links
      .sort((one, other) => other[2] - one[2])
      .map(([from, to, , strong]) => between(from, to, { strong })),
  ];
  for (const tie of ties) for (const end of [tie.from, tie.to]) end.ties.push(tie);
  const view = new GraphView(svg, nodes, ties);

  function filter() {
    const isOn = Object.fromEntries([...switches.querySelectorAll("input")].map((s) => [s.name, s.checked]));
    for (const tie of ties) {
      tie.shown = isOn[tie.type ? "relations" : "links"] && isOn[tie.from.category] && isOn[tie.to.category];
    }
    for (const node of nodes) {
      node.shown = isOn[node.category] && (isOn.loners || node.ties.some((tie) => tie.shown));
    }
    const wanted = fold(find.value.trim());
    const left = nodes.filter((node) => node.shown && node.key.includes(wanted));
    view.matches = wanted ? new Set(left) : null;
    view.hovered = null;
    byId("nothing").hidden = left.length > 0;
    return left;
  }

  function neighbour(node, other, shared) {
    const said = shared
      .filter((tie) => tie.type)
      .map(({ from, type, status, secret }) => {
        const notes = [status !== "active" && status, secret && "secret"].filter(Boolean).join(", ");
        return `${from === node ? "→" : "←"} ${type}${notes && ` (${notes})`}`;
      });
    const parts = [lore.icon(other.category), other.name, element("small", {}, said.join(", "))];
    const button = element("button", { type: "button", class: other.category }, ...parts);
    button.addEventListener("click", () => visit(other));
    return element("li", {}, button);
  }

  function describe(node) {
    const others = new Map();
    for (const tie of node.ties.filter((one) => one.shown)) {
      const other = tie.from === node ? tie.to : tie.from;
      others.set(other, [...(others.get(other) ?? []), tie]);
    }
    const close = element("button", { type: "button", class: "round close", "aria-label": "Close" }, "×");
    close.addEventListener("click", () => visit(null));
    panel.className = node.category;
    panel.replaceChildren(
      element("p", { class: "eyebrow" }, `${node.category.slice(0, -1)} `, lore.label(node.secret && "secret")),
      element("h2", {}, node.name),
      element("p", { class: "blurb", dir: "auto" }, node.blurb),
      element("a", { class: "button", href: node.url }, "Open the page"),
      close,
      element("ul", {}, ...[...others].slice(0, NEIGHBOURS).map((pair) => neighbour(node, ...pair))),
    );
    panel.scrollTop = 0;
    byId("said").textContent = `${node.name}, ${node.category.slice(0, -1)}, connections: ${others.size}`;
  }

  function choose(node) {
    view.chosen = node;
    panel.hidden = !node;
    if (node) describe(node);
    view.draw();
  }

  // The part of the stage that the panel leaves free.
  function clearing() {
    const { width, height } = view.size;
    const below = panel.offsetWidth > width * 0.8;
    return below ? [0, 0, width, panel.offsetTop] : [panel.offsetLeft + panel.offsetWidth, 0, width, height];
  }

  function bringIn(node, always) {
    const [left, top, right, bottom] = clearing();
    const [x, y] = view.at(node);
    const inside = x > left + 30 && x < right - 30 && y > top + 30 && y < bottom - 30;
    if (always || !inside) view.centre(node, (left + right) / 2, (top + bottom) / 2);
  }

  function visit(node) {
    choose(node);
    svg.focus({ preventScroll: true });
    if (!node) return;
    const [left, top, right, bottom] = clearing();
    const ends = node.ties.filter((tie) => tie.shown).flatMap((tie) => [tie.from, tie.to]);
    const reach = (axis) => Math.max(1, ...ends.map((end) => Math.abs(end[axis] - node[axis])));
    const fitting = Math.min((right - left - 120) / reach("x"), (bottom - top - 90) / reach("y")) / 2;
    view.scale = Math.max(22, Math.min(90, fitting));
    bringIn(node, true);
  }

  // The nearest node in a direction, preferring those that lie straight ahead.
  function step(dx, dy) {
    const from = view.chosen;
    const open = nodes.filter((node) => node.shown && (!view.matches || view.matches.has(node)));
    let [best, least] = [from ?? open[0], Infinity];
    for (const node of from ? open : []) {
      const ahead = (node.x - from.x) * dx + (node.y - from.y) * dy;
      const cost = ahead + 2 * Math.abs((node.x - from.x) * dy - (node.y - from.y) * dx);
      if (ahead > 0 && cost < least) [best, least] = [node, cost];
    }
    if (!best) return;
    choose(best);
    bringIn(best);
  }

  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const KEYS = {
    "+": () => view.zoom(1.4),
    "=": () => view.zoom(1.4),
    "-": () => view.zoom(1 / 1.4),
    0: () => view.fit(),
    Enter: () => view.chosen && location.assign(view.chosen.url),
    Escape: () => choose(null),
  };
  svg.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || KEYS[event.key])) return;
    event.preventDefault();
    if (!arrow) KEYS[event.key]();
    else if (event.shiftKey) view.pan(-80 * arrow[0], -80 * arrow[1]);
    else step(...arrow);
  });
  panel.addEventListener("keydown", (event) => event.key === "Escape" && visit(null));

  const pointers = new Map();
  let travelled = 0;
  const place = (event) => [event.clientX - view.size.left, event.clientY - view.size.top];
  svg.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    if (!pointers.size) travelled = 0;
    pointers.set(event.pointerId, place(event));
  });
  addEventListener("pointermove", (event) => {
    const [x, y] = place(event);
    if (!pointers.has(event.pointerId)) {
      const over = svg.contains(event.target) ? view.near(x, y, 4) : null;
      if (over !== view.hovered) view.draw();
      view.hovered = over;
      return;
    }
    const [oldX, oldY] = pointers.get(event.pointerId);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    pointers.set(event.pointerId, [x, y]);
    travelled += Math.hypot(x - oldX, y - oldY);
    if (!other) return view.pan(x - oldX, y - oldY);
    const spread = (a, b) => Math.hypot(a - other[0], b - other[1]) || 1;
    view.pan((x - oldX) / 2, (y - oldY) / 2);
    view.zoom(spread(x, y) / spread(oldX, oldY), (x + other[0]) / 2, (y + other[1]) / 2);
  });
  for (const ending of ["pointerup", "pointercancel"]) {
    addEventListener(ending, (event) => pointers.delete(event.pointerId));
  }
  svg.addEventListener("dragstart", (event) => event.preventDefault());
  svg.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // a node is a link like any other
    event.preventDefault();
    if (travelled > 8) return;
    const node = nodes.find((one) => one.mark.contains(event.target)) ?? view.near(...place(event), 14);
    if (node && node === view.chosen) return location.assign(node.url);
    choose(node);
    svg.focus({ preventScroll: true });
    if (node) bringIn(node);
  });
  svg.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
      view.zoom(Math.exp(-Math.max(-200, Math.min(200, pixels)) / 450), ...place(event));
    },
    { passive: false },
  );

  byId("zoom-in").addEventListener("click", KEYS["+"]);
  byId("zoom-out").addEventListener("click", KEYS["-"]);
  byId("fit").addEventListener("click", KEYS[0]);
  switches.addEventListener("change", () => {
    filter();
    choose(view.chosen?.shown ? view.chosen : null);
  });
  find.addEventListener("input", () => {
    choose(null);
    view.fit(filter());
  });
  find.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && view.matches?.size) visit([...view.matches][0]);
  });

  function followAddress() {
    const node = nodes.find((one) => one.shown && `#${one.url}` === location.hash);
    if (node) visit(node);
  }
  addEventListener("hashchange", followAddress);
  addEventListener("resize", () => view.draw());
  addEventListener("pageshow", () => {
    filter(); // Coming back, a browser restores the switches without saying so.
    view.draw();
  });
  view.fit(filter());
  followAddress();
}
