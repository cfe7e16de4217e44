
// Figures that answer the pointer. An SVG's `data-frame` says where its axes have the point (0, 0),
// and how long one unit is along each.
function frameOf(svg) {
  const [left, top, across, down] = svg.dataset.frame.split(" ").map(Number);
  return {
    drawn: (x, y) => [left + x * across, top + y * down],
    plotted: (x, y) => [(x - left) / across, (y - top) / down],
    pointed(event) {
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
      return [x, y];
    },
  };
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function nearest(items, distance) {
  return items.reduce((best, item) => (distance(item) < distance(best) ? item : best));
}

// A click on a plot along a text shows the text on both sides of the nearest stop.
function showSides(bands) {
  const SHOWN = 500;
  // In the figure's points. A click as near as this to a change means the change.
  const SNAP = 6;
  const pieces = Array.from(bands.querySelectorAll("[data-at]"));
  const stops = pieces.slice(1);
  const changes = stops.filter((piece) => !piece.previousElementSibling);
  const figure = bands.closest("section, .part").querySelector("figure.along:has(svg)");
  const svg = figure?.querySelector("svg");
  if (!stops.length || !(svg || changes.length)) return;
  const frame = svg && frameOf(svg);
  const across = (piece) => frame.drawn(Number(piece.dataset.at), 0)[0];
  const cursor = shape("line", { class: "cursor", y2: "100%" });
  const panes = element("div", { className: "panes", ariaLive: "polite" });
  let current = 0;

  function side(from, by) {
    const texts = [];
    for (let n = from, length = 0; pieces[n] && length < SHOWN; n += by) {
      texts.push(pieces[n].textContent);
      length += texts.at(-1).length;
    }
    const whole = (by < 0 ? texts.reverse() : texts).join("").trim();
    const cut = by < 0
      ? whole.slice(-SHOWN).replace(/^(\S{0,20}\s)?/, "…")
      : whole.slice(0, SHOWN).replace(/(\s\S{0,20})?$/, "…");
    const band = pieces[from].closest(".band").cloneNode();
    const text = pieces[from].parentNode.cloneNode();
    text.append(whole.length > SHOWN ? cut.toWellFormed() : whole);
    band.append(element("h4", {}, `${by < 0 ? "Before" : "After"}: ${pieces[from].dataset.label}`), text);
    return band;
  }

  function show(piece) {
    current = pieces.indexOf(piece);
    panes.replaceChildren(side(current - 1, -1), side(current, 1));
    if (!svg) return;
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, across(piece));
    // On a phone the plot is wider than the screen.
    const { scrollWidth, clientWidth } = svg.parentNode;
    svg.parentNode.scrollLeft = (scrollWidth * across(piece)) / svg.viewBox.baseVal.width - clientWidth / 2;
  }

  function readOn() {
    bands.closest("details.long")?.setAttribute("open", "");
    Object.assign(pieces[current], { tabIndex: -1 }).focus({ preventScroll: true });
    // A piece may be a whole chapter, so its first line is brought up, under the text before it.
    const [before, box] = [Math.max(current - 1, 0), current].map((n) => pieces[n].parentNode);
    const top = (target) => target.getBoundingClientRect().top;
    box.scrollIntoView({ block: "center" });
    before.scrollTop = before.scrollHeight;
    box.scrollTop += top(pieces[current]) - top(box) - box.clientHeight / 4;
  }

  const button = (name, onclick) => element("button", { onclick }, name);
  const steps = changes.length === 0 ? [] : [
    button("Previous change", () => show(changes.findLast((c) => pieces.indexOf(c) < current) ?? changes.at(-1))),
    button("Next change", () => show(changes.find((c) => pieces.indexOf(c) > current) ?? changes[0])),
  ];
  const hint = svg ? "Click the plot to read the text at any place." : "";
  const controls = element("p", { className: "controls screen" }, ...steps, button("Read on from here", readOn), hint);
  const panel = element("div", { className: "block sides" }, controls, panes);
  if (svg) {
    figure.after(panel);
    cursor.setAttribute("clip-path", `url(#${svg.querySelector("clipPath").id})`);
    svg.append(cursor);
    svg.addEventListener("click", (event) => {
      const [x] = frame.pointed(event);
      const distance = (piece) => Math.abs(across(piece) - x);
      const near = changes.filter((change) => distance(change) < SNAP);
      show(nearest(near.length ? near : stops, distance));
      panel.scrollIntoView({ block: "nearest" });
    });
  } else bands.parentNode.before(panel);
  if (changes.length) show(changes[0]);
}

// The pointer names any text of a tree, a map or a heat map, and one author can be picked out.
// A point is [x, y, name, author]. A heat map has its texts on the diagonal.
function identify(figure) {
  const [REACH, LINE, GAP, MOST_NAMED] = [15, 11, 16, 30];
  const { points, isMatrix, distances } = JSON.parse(figure.querySelector("script").textContent);
  const svg = figure.querySelector("svg");
  const frame = frameOf(svg);
  const texts = points.map(([x, y, name, author]) => ({ at: frame.drawn(x, y), name, author }));
  const hint = `Hover over a ${isMatrix ? "cell" : "point"}, or tap it, to see what it is.`;
  const readout = element("output", {}, hint);
  const [picked, ring] = [shape("g", { class: "picked" }), shape("circle", { class: "cursor" })];
  const named = ({ name, author }) => (author ? `${name}, by ${author}` : name);

  function described(x, y) {
    if (!isMatrix) {
      const distance = ({ at }) => Math.hypot(at[0] - x, at[1] - y);
      const text = nearest(texts, distance);
      const twins = texts.filter((other) => distance(other) === distance(text));
      return distance(text) < REACH ? [text.at, twins.map(named).join("; ")] : [];
    }
    const [column, row] = frame.plotted(x, y).map(Math.round);
    if (!texts[row] || !texts[column]) return [];
    const apart = distances ? `: distance ${distances[row][column]}` : "";
    return [frame.drawn(column, row), `${texts[row].name} and ${texts[column].name}${apart}`];
  }

  // The colours are written out, so that a saved figure shows the same.
  function pick(author) {
    const own = texts.filter((text) => text.author === author).sort((a, b) => a.at[1] - b.at[1]);
    const { width, height } = svg.viewBox.baseVal;
    // A heat map keeps the author's rows clear, with their names.
    const step = frame.drawn(0, 1)[1] - frame.drawn(0, 0)[1];
    const rows = isMatrix ? own.map(({ at }) => `M0 ${at[1] - step / 2}h${width}v${step}H0z`) : [];
    const d = `M0 0H${width}V${height}H0z${rows.join("")}`;
    const veil = shape("path", { d, style: "fill: #ffffff; opacity: .65; fill-rule: evenodd" });
    picked.replaceChildren(...(own.length ? [veil] : []));
    if (distances) return;
    // The names stand on the side of all the points that has more room.
    const across = own.map(({ at }) => at[0]);
    const isRight = Math.min(...across) < width - Math.max(...across);
    let lowest = 0;
    for (const { at: [x, y], name } of own.length > MOST_NAMED ? [] : own) {
      lowest = Math.max(y, lowest + LINE);
      const style = "font: 600 9px sans-serif; stroke: #ffffff; stroke-width: 3; paint-order: stroke";
      const text = picked.appendChild(shape("text", { y: lowest + 3, style }, name.replace(`${author}/`, "")));
      const length = text.getComputedTextLength();
      const left = isRight
        ? Math.min(Math.max(...across) + GAP, width - length)
        : Math.max(Math.min(...across) - GAP - length, 0);
      text.setAttribute("x", left);
      const end = isRight ? left - 2 : left + length + 2;
      veil.after(shape("path", { d: `M${x} ${y}L${end} ${lowest}`, style: "stroke: #d55e00" }));
    }
    for (const { at: [cx, cy] } of own) picked.append(shape("circle", { cx, cy, r: 4, style: "fill: #d55e00" }));
  }

  for (const type of ["pointermove", "pointerdown"]) {
    svg.addEventListener(type, (event) => {
      const [[cx, cy] = [0, 0], description] = described(...frame.pointed(event));
      readout.textContent = description ?? hint;
      for (const [name, value] of Object.entries({ cx, cy, r: description ? 6 : 0 })) ring.setAttribute(name, value);
    });
  }
  svg.append(picked, ring);
  const authors = [...new Set(texts.map((text) => text.author).filter(Boolean))].sort(collator.compare);
  const select = element("select", { ariaLabel: "Author", hidden: authors.length < 2 },
    new Option("All authors", ""), ...authors.map((author) => new Option(author, author)));
  // The author is picked out in every figure of the result.
  figure.closest("section, .part").addEventListener("change", ({ target }) => {
    if (target.closest(".readout")) pick((select.value = target.value));
  });
  figure.querySelector("h3").after(element("p", { className: "controls screen readout" }, select, readout));
}

document.querySelectorAll(".bands").forEach(showSides);
document.querySelectorAll("figure:has(svg):has(script)").forEach(identify);
