// The card of the chosen node. It lies over the graph, on the side that is away from that node.
"use strict";

class GraphPanel {
  static NEIGHBOURS = 40;

  // `visit` is called with a neighbour that the reader picks, or with null.
  constructor(box, svg, visit) {
    Object.assign(this, { box, svg, visit });
    box.addEventListener("keydown", (event) => event.key === "Escape" && visit(null));
  }

  get isAcross() {
    return this.box.offsetWidth > this.svg.clientWidth * 0.8;
  }

  // The part of the stage that it leaves free.
  clearing() {
    const { clientWidth: width, clientHeight: height } = this.svg;
    const { hidden, offsetLeft: x, offsetTop: y, offsetWidth: across, offsetHeight: down } = this.box;
    if (hidden) return [0, 0, width, height];
    const isFlipped = this.box.classList.contains("flipped");
    if (this.isAcross) return isFlipped ? [0, y + down, width, height] : [0, 0, width, y];
    return isFlipped ? [0, 0, x, height] : [x + across, 0, width, height];
  }

  avoid([x, y]) {
    this.box.classList.remove("flipped");
    const [left, , , bottom] = this.clearing();
    const { clientWidth: width, clientHeight: height } = this.svg;
    const isInTheWay = this.isAcross ? y > Math.max(bottom - 50, height / 2) : x < Math.min(left + 80, width / 2);
    this.box.classList.toggle("flipped", isInTheWay);
  }

  show(node) {
    this.box.hidden = !node;
    if (!node) return;
    const { element } = lore;
    const others = new Map();
    for (const tie of node.ties.filter((one) => one.shown)) {
      const other = tie.from === node ? tie.to : tie.from;
      others.set(other, [...(others.get(other) ?? []), tie]);
    }
    const listed = [...others].slice(0, GraphPanel.NEIGHBOURS).map((pair) => this.neighbour(node, ...pair));
    const rest = others.size - listed.length;
    if (rest) listed.push(element("li", { class: "rest" }, `and ${rest.toLocaleString()} more`));
    const close = element("button", { type: "button", class: "round close", "aria-label": "Close" }, "×");
    close.addEventListener("click", () => this.visit(null));
    const kind = node.category.slice(0, -1);
    this.box.className = node.category;
    this.box.replaceChildren(
      element("p", { class: "eyebrow" }, `${kind} `, lore.label(node.secret && "secret")),
      element("h2", {}, node.name),
      element("p", { class: "blurb", dir: "auto" }, node.blurb),
      element("a", { class: "button", href: node.url }, "Open", element("span", {}, " the page")),
      close,
      element("ul", {}, ...listed),
    );
    document.getElementById("said").textContent = `${node.name}, ${kind}, connections: ${others.size}`;
  }

  neighbour(node, other, shared) {
    const { element } = lore;
    const said = shared
      .filter((tie) => tie.type)
      .map(({ from, type, status, secret }) => {
        const notes = [status !== "active" && status, secret && "secret"].filter(Boolean).join(", ");
        return `${from === node ? "→" : "←"} ${type}${notes && ` (${notes})`}`;
      });
    const parts = [lore.icon(other.category), other.name, element("small", {}, said.join(", "))];
    const button = element("button", { type: "button", class: other.category }, ...parts);
    button.addEventListener("click", () => this.visit(other));
    return element("li", {}, button);
  }
}
