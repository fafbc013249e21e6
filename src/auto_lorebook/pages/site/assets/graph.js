// What the reader does with the graph: filter, choose, pan and zoom, by pointer or by keyboard.
"use strict";

{
  const LEGIBLE = 30; // the least scale at which a node's neighbours have room for their names
  const byId = (id) => document.getElementById(id);
  const [svg, find, nothing] = ["graph", "find", "nothing"].map(byId);
  const switches = document.querySelector(".switches");
  const { nodes, relations, links } = window.loreGraph ?? { nodes: [], relations: [], links: [] };
  if (!window.loreGraph) nothing.textContent = "The graph could not load. Reload the page to try again.";

  for (const node of nodes) Object.assign(node, { ties: [], wide: [node.x, node.y] });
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
  const panel = new GraphPanel(byId("chosen"), svg, visit);
  view.clearing = () => panel.clearing();
  let matcher = null;

  function filter() {
    const isOn = Object.fromEntries([...switches.querySelectorAll("input")].map((s) => [s.name, s.checked]));
    for (const tie of ties) {
      tie.shown = isOn[tie.type ? "relations" : "links"] && isOn[tie.from.category] && isOn[tie.to.category];
    }
    for (const node of nodes) {
      node.shown = isOn[node.category] && (isOn.loners || node.ties.some((tie) => tie.shown));
    }
    const wanted = find.value.trim();
    const left = (wanted ? named(wanted) : nodes).filter((node) => node.shown);
    view.matches = wanted ? new Set(left) : null;
    view.hovered = null;
    nothing.hidden = left.length > 0;
    return left;
  }

  // The best first. Guesses would only blur the picture where a name fits as it was typed.
  function named(query) {
    matcher ??= new Matcher(nodes);
    const found = matcher.find(query);
    const sure = found.filter((match) => !match.isGuess);
    return (sure.length ? sure : found.length ? found : matcher.find(query, true)).map((match) => match.entry);
  }

  function choose(node) {
    view.chosen = node;
    panel.show(node);
    view.draw();
    remember();
  }

  // The node stays under the pointer, so that a second click opens it.
  function chooseInPlace(node) {
    const spot = [node.px, node.py];
    view.scale = Math.max(view.scale, LEGIBLE);
    view.centre(node, ...spot);
    choose(node);
    panel.avoid(spot);
  }

  function bringIn(node) {
    const [left, top, right, bottom] = panel.clearing();
    const [x, y] = view.at(node);
    const inside = x > left + 30 && x < right - 30 && y > top + 30 && y < bottom - 30;
    if (!inside) view.centre(node, (left + right) / 2, (top + bottom) / 2);
  }

  function frame(node) {
    panel.show(node);
    const [left, top, right, bottom] = panel.clearing();
    const ends = node.ties.filter((tie) => tie.shown).flatMap((tie) => [tie.from, tie.to]);
    const reach = (axis) => ends.reduce((most, end) => Math.max(most, Math.abs(end[axis] - node[axis])), 1);
    const fitting = Math.min((right - left - 120) / reach("x"), (bottom - top - 90) / reach("y")) / 2;
    view.scale = Math.max(LEGIBLE, Math.min(90, fitting));
    view.centre(node, (left + right) / 2, (top + bottom) / 2);
  }

  function visit(node) {
    if (node) frame(node);
    choose(node);
    svg.focus({ preventScroll: true });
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
    if (node) chooseInPlace(node);
    else choose(null);
    svg.focus({ preventScroll: true });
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
    if (view.chosen) panel.avoid(view.at(view.chosen));
  });
  find.addEventListener("input", () => {
    if (view.chosen) choose(null);
    view.fit(filter());
  });
  find.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && view.matches?.size) visit([...view.matches][0]);
  });

  // The address names the chosen node, and the history keeps the view, so that Back returns to both.
  let remembering = 0;
  function remember() {
    clearTimeout(remembering);
    const { x, y, scale, chosen } = view;
    const address = chosen ? `#${chosen.url}` : location.pathname + location.search;
    try {
      history.replaceState({ width: svg.clientWidth, camera: { x, y, scale } }, "", address);
    } catch {
      // Safari refuses when it is asked too often, as by a key that is held down.
    }
  }
  view.onDraw = () => {
    clearTimeout(remembering);
    remembering = setTimeout(remember, 300);
  };

  function followAddress() {
    const node = nodes.find((one) => one.shown && `#${one.url}` === location.hash) ?? null;
    const kept = history.state;
    if (kept?.width !== svg.clientWidth) return node ? visit(node) : choose(null);
    Object.assign(view, kept.camera);
    choose(node);
    if (node) panel.avoid(view.at(node));
  }

  // The layout is wide, so it is turned on its side for an upright screen.
  let width = 0;
  function refit() {
    width = svg.clientWidth;
    const isUpright = svg.clientHeight > width;
    for (const node of nodes) [node.x, node.y] = isUpright ? [...node.wide].reverse() : node.wide;
    view.fit(filter());
    if (view.chosen) frame(view.chosen);
  }

  addEventListener("hashchange", followAddress);
  // A change of height alone is a keyboard or an address bar, and must not cost the reader's place.
  new ResizeObserver(() => (svg.clientWidth === width ? view.draw() : refit())).observe(svg);
  addEventListener("pageshow", () => {
    filter(); // Coming back, a browser restores the switches without saying so.
    view.draw();
  });
  refit();
  followAddress();
}
