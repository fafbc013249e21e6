// Draws the graph. Marks and names keep their size at any zoom, and a name shows where it has room.
"use strict";

class GraphView {
  static CROWD = 150;
  static LINES = ["links", "relations", "ended", "lit-links", "lit-relations", "lit-ended"];

  constructor(svg, nodes, ties) {
    const { element } = lore;
    Object.assign(this, { svg, nodes, ties, x: 0, y: 0, scale: 1, fitted: 1, pending: false });
    // `chosen` and `hovered` are nodes; `matches` is a set of them, while a name is being typed.
    Object.assign(this, { chosen: null, hovered: null, matches: null });
    this.lines = new Map(GraphView.LINES.map((name) => [name, element("path", { class: name })]));
    this.names = element("g", { "aria-hidden": "true" });
    this.ruler = document.createElement("canvas").getContext("2d");
    this.ruler.font = `500 12.5px ${getComputedStyle(svg).getPropertyValue("--sans")}`;
    const marks = element("g");
    for (const node of [...nodes].reverse()) {
      node.circle = element("circle");
      const kind = `${node.category}${node.secret ? " is-secret" : ""}`;
      const attributes = { href: node.url, class: kind, tabindex: -1, "aria-label": node.name };
      node.mark = marks.appendChild(element("svg:a", attributes, node.circle));
    }
    svg.append(...this.lines.values(), marks, this.names);
  }

  get size() {
    return this.svg.getBoundingClientRect();
  }

  fit(nodes = this.nodes.filter((node) => node.shown)) {
    if (!nodes.length) return this.draw();
    const { width, height } = this.size;
    const span = (axis) =>
      nodes.reduce(([low, high], n) => [Math.min(low, n[axis]), Math.max(high, n[axis])], [1e9, -1e9]);
    const [[left, right], [top, bottom]] = [span("x"), span("y")];
    const across = (width - Math.min(160, width / 5)) / (right - left || 1);
    this.scale = Math.max(0.5, Math.min(across, (height - 110) / (bottom - top || 1), 110));
    this.fitted = Math.min(this.scale, this.fitted === 1 ? Infinity : this.fitted);
    this.centre({ x: (left + right) / 2, y: (top + bottom) / 2 }, width / 2, height / 2 - 16);
  }

  centre(point, x, y) {
    this.x = x - point.x * this.scale;
    this.y = y - point.y * this.scale;
    this.draw();
  }

  pan(dx, dy) {
    this.x += dx;
    this.y += dy;
    this.draw();
  }

  zoom(factor, x = this.size.width / 2, y = this.size.height / 2) {
    const point = { x: (x - this.x) / this.scale, y: (y - this.y) / this.scale };
    this.scale = Math.min(260, Math.max(this.fitted / 2, this.scale * factor));
    this.centre(point, x, y);
  }

  at(node) {
    return [this.x + node.x * this.scale, this.y + node.y * this.scale];
  }

  // The node under a point, allowing for a finger.
  near(x, y, slack) {
    let [best, least] = [null, slack];
    for (const node of this.nodes) {
      const gap = node.visible ? Math.hypot(node.px - x, node.py - y) - node.r : Infinity;
      if (gap < least) [best, least] = [node, gap];
    }
    return best;
  }

  draw() {
    if (this.pending) return;
    this.pending = true;
    requestAnimationFrame(() => {
      this.pending = false;
      const focus = this.chosen ?? this.hovered;
      const ties = focus?.ties.filter((tie) => tie.shown) ?? [];
      const lit = focus ? new Set([focus, ...ties.flatMap((t) => [t.from, t.to])]) : this.matches;
      const visible = this.drawNodes(lit);
      this.svg.classList.toggle("focused", Boolean(lit));
      this.svg.classList.toggle("crowded", visible.length > GraphView.CROWD);
      this.svg.classList.toggle("distant", this.scale < 20);
      this.drawTies(focus);
      this.drawNames(visible.filter((node) => !lit || lit.has(node)), focus, ties);
    });
  }

  drawNodes(lit) {
    const { width, height } = this.size;
    // Nodes are at least one unit apart, so marks of this size hardly touch.
    const largest = Math.min(21, 2 + this.scale / 2);
    for (const node of this.nodes) {
      [node.px, node.py] = this.at(node);
      node.r = largest * (0.3 + 0.7 * node.size);
      const inside = node.px > -30 && node.px < width + 30 && node.py > -30 && node.py < height + 30;
      node.visible = node.shown && inside;
      node.mark.style.display = node.visible ? "" : "none";
      if (!node.visible) continue;
      node.mark.setAttribute("transform", `translate(${node.px} ${node.py})`);
      node.mark.classList.toggle("dim", Boolean(lit) && !lit.has(node));
      node.mark.classList.toggle("chosen", node === this.chosen);
      node.circle.setAttribute("r", node.r);
      this.drawIcon(node);
    }
    return this.nodes.filter((node) => node.visible);
  }

  drawIcon(node) {
    if (node.r < 8.5) return node.icon?.remove();
    const box = { x: -6.5, y: -6.5, width: 13, height: 13 };
    node.icon ??= lore.element("use", { href: `#i-${node.category}`, ...box });
    node.icon.setAttribute("transform", `scale(${node.r / 10})`);
    if (!node.icon.isConnected) node.mark.append(node.icon);
  }

  drawTies(focus) {
    const paths = Object.fromEntries(GraphView.LINES.map((name) => [name, ""]));
    for (const tie of this.ties) {
      const { from, to } = tie;
      const lit = from === focus || to === focus;
      if (!tie.shown || !(lit || tie.strong) || !(from.visible || to.visible)) continue;
      const kind = !tie.type ? "links" : tie.status === "active" ? "relations" : "ended";
      const arrow = tie.type && (lit || this.scale > 24) ? GraphView.arrow(from, to) : "";
      paths[lit ? `lit-${kind}` : kind] += `M${from.px} ${from.py}L${to.px} ${to.py}${arrow}`;
    }
    for (const [name, line] of this.lines) line.setAttribute("d", paths[name]);
  }

  static arrow(from, to) {
    const back = Math.atan2(from.py - to.py, from.px - to.px);
    const step = ([x, y], length, turn) => [x + length * Math.cos(turn), y + length * Math.sin(turn)];
    const tip = step([to.px, to.py], to.r + 3, back);
    return `M${tip}L${step(tip, 8, back + 0.45)}M${tip}L${step(tip, 8, back - 0.45)}`;
  }

  drawNames(nodes, focus, ties) {
    const { width, height } = this.size;
    const room = Math.max(14, (width * height) / (nodes.length > GraphView.CROWD ? 18000 : 6000));
    const marks = nodes.filter((node) => node.r > 4.5).slice(0, 4 * GraphView.CROWD);
    const covered = marks.map(({ px, py, r }) => [px - r, py - r, px + r, py + r]);
    const taken = [];
    const names = [];
    const isClear = ([a, b, c, d], boxes) =>
      !boxes.some(([e, f, g, h]) => a < g && c > e && b < h && d > f);
    const write = (words, spotsFor, { insist = false, kind = "name" } = {}) => {
      const text = [...words].length > 30 ? `${[...words].slice(0, 29).join("")}…` : words;
      const half = this.ruler.measureText(text).width / 2 + 3;
      const spots = spotsFor(half).filter(([x]) => x >= half && x <= width - half);
      const box = ([x, y]) => [x - half, y - 12, x + half, y + 4];
      const free = spots.filter((spot) => isClear(box(spot), taken));
      const spot = free.find((one) => isClear(box(one), covered)) ?? (insist && free[0]);
      if (!spot) return;
      taken.push(box(spot));
      names.push(lore.element("text", { x: spot[0], y: spot[1], class: kind }, text));
    };
    const first = [this.hovered, focus].filter((node) => node?.visible);
    for (const node of new Set([...first, ...nodes.slice(0, 4 * room)])) {
      if (names.length >= room) break;
      const { px, py, r } = node;
      const around = (half) => [
        [px, py + r + 14],
        [px, py - r - 6],
        [px + r + half + 1, py + 4],
        [px - r - half - 1, py + 4],
      ];
      // A hub is the most crowded node, and the one that most needs its name.
      write(node.name, around, { insist: names.length < room / 10 + 2 });
    }
    for (const { from, to, type } of ties.filter((tie) => tie.type).slice(0, room)) {
      const [x, y] = [(from.px + to.px) / 2, (from.py + to.py) / 2];
      write(type, () => [3, -12, 16].map((dy) => [x, y + dy]), { kind: "kind" });
    }
    this.names.replaceChildren(...names);
  }
}
