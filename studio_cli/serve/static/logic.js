// Draws the logic graph, and lights the ports and wires whose signal is on.

const WIDTH = 170, GAP = 70, HEAD = 44, ROW = 18, MARGIN = 16, LONGEST_NAME = 22;

function add(parent, tag, attributes, text = "") {
  const node = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text.length > LONGEST_NAME ? `${text.slice(0, LONGEST_NAME - 1)}…` : text;
  return parent.appendChild(node);
}

export function drawGraph(svg, { boxes, wires }) {
  svg.replaceChildren();
  const behind = add(svg, "g", {}), bottoms = [], sockets = new Map();
  for (const box of boxes) {
    const x = MARGIN + box.column * (WIDTH + GAP), y = bottoms[box.column] ?? MARGIN;
    const height = HEAD + ROW * box.ports.length;
    bottoms[box.column] = y + height + MARGIN;
    add(svg, "rect", { x, y, width: WIDTH, height, rx: 6 });
    add(svg, "text", { x: x + 10, y: y + 18, class: "name" }, box.id);
    add(svg, "text", { x: x + 10, y: y + 33, class: "type" }, box.type);
    box.ports.forEach((port, row) => {
      const out = port.direction === "out", name = `${box.id}.${port.name}`;
      const socket = { x: out ? x + WIDTH : x, y: y + HEAD + ROW * row + 5, signal: port.signal };
      sockets.set(name, socket);
      const group = add(svg, "g", { class: "port", "data-signal": name });
      add(group, "circle", { cx: socket.x, cy: socket.y, r: 4 });
      const place = { x: socket.x + (out ? -10 : 10), y: socket.y + 4, "text-anchor": out ? "end" : "start" };
      const label = add(group, "text", place, port.name);
      if (port.signal === "number") add(label, "tspan", {});
    });
  }
  for (const [source, target] of wires) {
    const from = sockets.get(source), to = sockets.get(target);
    const d = `M${from.x} ${from.y} C${from.x + GAP} ${from.y} ${to.x - GAP} ${to.y} ${to.x} ${to.y}`;
    add(behind, "path", { d, class: from.signal, "data-signal": source, "data-target": target });
  }
  svg.setAttribute("width", bottoms.length * (WIDTH + GAP));
  svg.setAttribute("height", Math.max(0, ...bottoms));
}

export function showSignals(svg, signals) {
  const values = new Map(Object.entries(signals));
  // A node's inputs are not reported: each is the sum of its wires.
  for (const { dataset } of svg.querySelectorAll("path")) {
    if (Object.hasOwn(signals, dataset.target)) continue;
    values.set(dataset.target, (values.get(dataset.target) ?? 0) + (values.get(dataset.signal) ?? 0));
  }
  for (const node of svg.querySelectorAll("[data-signal]")) {
    const value = values.get(node.dataset.signal) ?? 0;
    node.classList.toggle("on", value !== 0);
    node.querySelector("tspan")?.replaceChildren(` = ${value}`);
  }
}
