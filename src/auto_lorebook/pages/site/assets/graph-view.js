// Draws the graph. Marks and names keep their size at any zoom, and a name shows where it has room.
"use strict";

class GraphView {
  static CROWD = 150;
  static EDGE = 24; // pixels between the edge and a neighbour that is drawn in
  static LINES = ["links", "relations", "ended", "lit-links", "lit-relations", "lit-ended"];

  constructor(svg, nodes, ties) {
    const { element } = lore;
    Object.assign(this, { svg, nodes, ties, x: 0, y: 0, scale: 1, fitted: 1, pending: false });
    // `chosen` and `hovered` are nodes; `matches` is a set of them, while a name is being typed.
    Object.assign(this, { chosen: null, hovered: null, matches: null });
    // `clearing` gives the box that nothing lies over, and `onDraw` hears of every change.
    Object.assign(this, { clearing: null, onDraw: null });
    this.lines = new Map(GraphView.LINES.map((name) => [name, element("path", { class: name })]));
    this.names = new GraphNames(svg);
    const marks = element("g");
    for (const node of [...nodes].reverse()) {
      node.circle = element("circle");
      const kind = `${node.category}${node.secret ? " is-secret" : ""}`;
      const attributes = { href: node.url, class: kind, tabindex: -1, "aria-label": node.name };
      node.mark = marks.appendChild(element("svg:a", attributes, node.circle));
    }
    svg.append(...this.lines.values(), marks, this.names.layer);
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
    this.scale = Math.max(0.5, Math.min(across, (height - Math.min(110, height / 5)) / (bottom - top || 1), 110));
    this.fitted = Math.min(this.scale, this.fitted === 1 ? Infinity : this.fitted);
    this.centre({ x: (left + right) / 2, y: (top + bottom) / 2 }, width / 2, height / 2 - Math.min(16, height / 50));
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
      this.place(lit);
      const visible = this.drawNodes(lit);
      this.svg.classList.toggle("focused", Boolean(lit));
      this.svg.classList.toggle("crowded", visible.length > GraphView.CROWD);
      this.svg.classList.toggle("distant", this.scale < 20);
      this.drawTies(focus);
      this.names.draw(visible, { lit, ties, first: [this.hovered, focus], clearing: this.clearing() });
      this.onDraw();
    });
  }

  place(lit) {
    // Nodes are at least one unit apart, so marks of this size hardly touch.
    const largest = Math.min(21, 2 + this.scale / 2);
    for (const node of this.nodes) {
      [node.px, node.py] = this.at(node);
      node.r = largest * (0.3 + 0.7 * node.size);
    }
    if (this.chosen) this.drawIn([...lit]);
  }

  // Neighbours that would be off screen or under the panel wait at the edge, the closest ties first.
  drawIn(nodes) {
    const [left, top, right, bottom] = this.clearing();
    const within = (edge) => ([x, y]) => x >= left + edge && x <= right - edge && y >= top + edge && y <= bottom - edge;
    const spotOf = (node) => [node.px, node.py];
    if (!within(0)(spotOf(this.chosen))) return;
    const { EDGE } = GraphView;
    const away = nodes.filter((node) => node !== this.chosen && !within(EDGE / 2)(spotOf(node)));
    const taken = nodes.map(spotOf).filter(within(0));
    let free = [];
    for (let x = left + EDGE; away.length && x <= right - EDGE; x += 12) {
      for (let y = top + EDGE; y <= bottom - EDGE; y += 12) free.push([x, y]);
    }
    // Names are wider than they are high. In a crowd, a node makes do with less room.
    const room = Math.max(14, Math.min(38, Math.sqrt((free.length * 144) / nodes.length) / 2.2));
    const leave = ([a, b]) => (free = free.filter(([x, y]) => Math.hypot((x - a) / 1.7, y - b) > room));
    taken.slice(0, GraphView.CROWD).forEach(leave);
    for (const node of away.slice(0, GraphView.CROWD)) {
      if (!free.length) return;
      const wanted = [Math.min(right, Math.max(left, node.px)), Math.min(bottom, Math.max(top, node.py))];
      const gap = ([x, y]) => (x - wanted[0]) ** 2 + (y - wanted[1]) ** 2;
      [node.px, node.py] = free.reduce((best, spot) => (gap(spot) < gap(best) ? spot : best));
      leave(spotOf(node));
    }
  }

  drawNodes(lit) {
    const { width, height } = this.size;
    for (const node of this.nodes) {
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
}
