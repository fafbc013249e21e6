// Writes names beside the graph's nodes, where they have room. No name lies over a node that shows.
"use strict";

class GraphNames {
  static LONGEST = 30;
  static REACH = 100; // pixels up or down from a name's first spot, past which no node can meet it
  static SPECK = 4.5; // the radius up to which a node gives way to any name

  constructor(svg) {
    this.layer = lore.element("g", { "aria-hidden": "true" });
    this.ruler = document.createElement("canvas").getContext("2d");
    this.ruler.font = `500 12.5px ${getComputedStyle(svg).getPropertyValue("--sans")}`;
  }

  // `visible` comes in order of importance. Only those in `lit` are named, if it is given.
  draw(visible, { lit, ties, first, clearing: [left, top, right, bottom] }) {
    const wanted = visible.filter((node) => !lit || lit.has(node));
    const area = (right - left) * (bottom - top);
    const room = Math.max(14, area / (wanted.length > GraphView.CROWD ? 18000 : lit ? 2500 : 6000));
    const meet = ([a, b, c, d], [e, f, g, h]) => a < g && c > e && b < h && d > f;
    const boxOf = ({ px, py, r }) => [px - r, py - r, px + r, py + r];
    const marks = visible.map((node) => [node, boxOf(node)]);
    const [taken, written, named, covered] = [[], [], new Set(), new Set()];

    // A spot that hides nothing is best. Failing that, it may hide the nodes that `givesWay`.
    const write = (words, spotsFor, kind, givesWay) => {
      const { LONGEST } = GraphNames;
      const text = [...words].length > LONGEST ? `${[...words].slice(0, LONGEST - 1).join("")}…` : words;
      const half = this.ruler.measureText(text).width / 2 + 3;
      let best = null;
      const spots = spotsFor(half);
      const near = marks.filter(([node]) => Math.abs(node.py - spots[0][1]) < GraphNames.REACH);
      for (const [x, y] of spots) {
        const box = [x - half, y - 12, x + half, y + 4];
        const isInside = box[0] >= left && box[1] >= top && box[2] <= right && box[3] <= bottom;
        if (!isInside || taken.some((other) => meet(box, other))) continue;
        const under = near.filter(([, mark]) => meet(box, mark)).map(([node]) => node);
        const cost = under.reduce((sum, node) => sum + (lit && !lit.has(node) ? 0.1 : node.r), 0);
        if (under.every(givesWay) && !(best?.cost <= cost)) best = { x, y, box, under, cost };
        if (best?.cost === 0) break;
      }
      if (!best) return false;
      taken.push(best.box);
      for (const node of best.under) covered.add(node);
      written.push(lore.element("text", { x: best.x, y: best.y, class: kind }, text));
      return true;
    };

    const isDim = (node) => lit && !lit.has(node);
    for (const node of new Set([...first.filter((one) => one?.visible), ...wanted.slice(0, 4 * room)])) {
      if (written.length >= room) break;
      if (covered.has(node)) continue;
      const { px, py, r } = node;
      const around = (half) => {
        const x = Math.max(left + half, Math.min(right - half, px));
        const [below, above, beside] = [py + r + 13, py - r - 5, r + half + 1];
        const aslant = [half - r, r - half].flatMap((dx) => [[px + dx, below], [px + dx, above]]);
        return [[x, below], [x, above], [px + beside, py + 4], [px - beside, py + 4], ...aslant];
      };
      // A hub is the most crowded node, and the one that most needs its name.
      const isHub = written.length < room / 10 + 2;
      const isLesser = (other) => !lit && !named.has(other) && other.r <= (isHub ? r : GraphNames.SPECK);
      if (write(node.name, around, "name", (other) => isDim(other) || isLesser(other))) named.add(node);
    }
    for (const { from, to, type } of ties.filter((tie) => tie.type).slice(0, room)) {
      const [x, y] = [(from.px + to.px) / 2, (from.py + to.py) / 2];
      write(type, () => [3, -12, 16].map((dy) => [x, y + dy]), "kind", isDim);
    }
    for (const node of visible) node.mark.classList.toggle("covered", covered.has(node));
    this.layer.replaceChildren(...written);
  }
}
