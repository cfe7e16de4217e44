
// Reuse: the chosen pair side by side. A passage is [span in a, span in b, kind, description,
// sentences], each of its sentences is [span in a, span in b, similarity], and a document holds
// pieces of its text, each [start, text]. Offsets count code points.
function startViewer({ documents, pairs }) {
  const WORD = /(\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{M}\p{N}])+)/gu;
  const byId = (id) => document.getElementById(id);
  const panes = [byId("pane-a"), byId("pane-b")];
  const linksTo = (number) => Array.from(document.querySelectorAll(`td a[href='#pair-${number + 1}']`));
  const numberIn = (hash) => Number(/^#?pair-(\d+)$/.exec(hash)?.[1]) - 1;
  // The table of pairs that was last searched or chosen from.
  let list = linksTo(0)[0]?.closest("tbody");
  let pair = 0;
  let passage = -1;

  const chosenOn = (side) => Array.from(panes[side].querySelectorAll(".chosen"));

  function draw(pane, side, { pieces, length }, passages) {
    const gap = () => element("span", { className: "gap" }, "… left out of this report …");
    const spans = passages.map((entry) => entry[side]);
    const edges = [...new Set(spans.flat())].sort((a, b) => a - b);
    pane.replaceChildren();
    let reached = 0;
    for (const [first, text] of pieces) {
      if (first > reached) pane.append(gap());
      const points = /[\ud800-\udfff]/.test(text) ? Array.from(text) : text;
      const last = first + points.length;
      reached = first;
      for (const edge of [...edges.filter((at) => at > first && at < last), last]) {
        const cut = points.slice(reached - first, edge - first);
        const part = Array.isArray(cut) ? cut.join("") : cut;
        const owners = [];
        spans.forEach(([start, end], n) => start <= reached && edge <= end && owners.push(n));
        if (owners.length) {
          const mark = element("mark", { className: passages[owners[0]][2], owners }, part);
          const opening = owners.filter((n) => spans[n][0] === reached).map((n) => n + 1);
          if (opening.length) pane.append(element("sup", { title: opening.join(",") }));
          mark.tabIndex = 0;
          pane.append(mark);
        } else pane.append(part);
        reached = edge;
      }
    }
    if (reached < length) pane.append(gap());
    pane.scrollTop = 0;
  }

  // In the marks of a reworded passage, the words that the other side lacks lose their shade.
  function showChanges(sides) {
    const words = sides.map((marks) =>
      new Set(marks.map((mark) => mark.textContent).join("").toLowerCase().match(WORD)));
    sides.forEach((marks, side) => marks.forEach((mark) => {
      const parts = mark.textContent.split(WORD); // Words are at the odd places.
      const lacks = (n) => parts[n] && !words[1 - side].has(parts[n].toLowerCase());
      const changed = (n) => (n % 2 ? lacks(n) : parts[n] && lacks(n - 1) && lacks(n + 1));
      mark.replaceChildren();
      parts.forEach((part, n) =>
        mark.append(changed(n) ? element("span", { className: "changed" }, part) : part));
      mark.normalize();
    }));
  }

  // A click between two lines, or past the end of one, means the nearest letter.
  function activate(side, { target, clientX, clientY }) {
    const caret = clientX && document.caretPositionFromPoint?.(clientX, clientY);
    const mark = target.closest("mark") ?? caret?.offsetNode?.parentElement.closest("mark");
    if (!mark?.owners) return;
    const before = new Range();
    before.setStart(mark, 0);
    const hasPlace = mark.contains(caret?.offsetNode ?? null);
    if (hasPlace) before.setEnd(caret.offsetNode, caret.offset);
    const place = before.toString().length;
    // Where passages overlap, each click goes on to the next of them.
    choose(mark.owners[(mark.owners.indexOf(passage) + 1) % mark.owners.length], panes[side]);
    if (hasPlace) matchSentence(side, mark, place);
  }

  // The chosen passage on one side: its marks, and its sentences as { start, end, words }.
  function passageOn(side) {
    const marks = chosenOn(side);
    const text = marks.map((mark) => mark.textContent).join("");
    const entry = pairs[pair].passages[passage];
    const points = Array.from(text);
    const inText = (offset) => points.slice(0, offset - entry[side][0]).join("").length;
    const spans = entry[4].length
      ? entry[4].map((match) => match[side].map(inText))
      : Array.from(new Intl.Segmenter(undefined, { granularity: "sentence" }).segment(text),
        ({ index, segment }) => [index, index + segment.trimEnd().length]);
    const sentences = spans.map(([start, end]) =>
      ({ start, end, words: new Set(text.slice(start, end).toLowerCase().match(WORD)) }));
    return { marks, sentences };
  }

  function rangeOf(marks, { start, end }) {
    const range = new Range();
    let reached = 0;
    for (const mark of marks) {
      const nodes = document.createTreeWalker(mark, NodeFilter.SHOW_TEXT);
      for (let node; (node = nodes.nextNode()); reached += node.length) {
        if (reached <= start && start < reached + node.length) range.setStart(node, start - reached);
        if (reached < end && end <= reached + node.length) range.setEnd(node, end - reached);
      }
    }
    return range;
  }

  // Pick out the clicked sentence, and set its match level with it. Unless the method has paired
  // them, that is the sentence with most words in common, and of equals the nearest in order.
  function matchSentence(side, mark, place) {
    const [own, other] = [side, 1 - side].map(passageOn);
    for (const earlier of own.marks.slice(0, own.marks.indexOf(mark))) place += earlier.textContent.length;
    const number = Math.max(own.sentences.findLastIndex(({ start }) => start <= place), 0);
    const clicked = own.sentences[number];
    const isPaired = pairs[pair].passages[passage][4].length > 0;
    const likeness = ({ words }) => {
      const shared = [...words].filter((word) => clicked.words.has(word)).length;
      return isPaired ? 0 : shared / (words.size + clicked.words.size || 1);
    };
    const distance = (n) => Math.abs(n / other.sentences.length - number / own.sentences.length);
    const [best] = other.sentences.map((sentence, n) => [sentence, likeness(sentence), distance(n)])
      .sort((a, b) => b[1] - a[1] || a[2] - b[2]);
    if (!best) return;
    const ranges = [rangeOf(own.marks, clicked), rangeOf(other.marks, best[0])];
    CSS.highlights?.set("sentence", new Highlight(...ranges));
    const top = (target) => target.getBoundingClientRect().top;
    const level = Math.max(top(ranges[0]) - top(panes[side]), 0);
    panes[1 - side].scrollTop += top(ranges[1]) - top(panes[1 - side]) - level;
  }

  // A row for each pair of sentences of a passage that was matched by meaning.
  function aligned(sentences) {
    const cell = (side, [start, end]) => {
      const { pieces } = documents[pairs[pair].documents[side]];
      const [first, text] = pieces.findLast(([at]) => at <= start);
      const points = /[\ud800-\udfff]/.test(text) ? Array.from(text) : text;
      const wording = Array.from(points.slice(start - first, end - first)).join("");
      return element("div", { className: "text", dir: "auto" },
        element("mark", { className: "paraphrased" }, wording));
    };
    return sentences.map(([a, b, similarity]) => element("div", { className: "aligned" },
      cell(0, a), element("span", { className: "caption" }, similarity.toFixed(2)), cell(1, b)));
  }

  function choose(number, clicked) {
    passage = number;
    CSS.highlights?.clear();
    const { passages } = pairs[pair];
    const where = `Pair ${pair + 1} of ${pairs.length.toLocaleString("en")}.`;
    byId("status").textContent = passages.length
      ? `${where} Passage ${number + 1} of ${passages.length}: ${passages[number][3]}.`
      : `${where} The method marks no passages in it.`;
    for (const pane of panes) {
      for (const mark of pane.querySelectorAll("mark")) {
        mark.classList.toggle("chosen", mark.owners.includes(number));
      }
      const twin = pane.querySelector(".chosen");
      if (twin && pane !== clicked) pane.scrollTop = twin.offsetTop - pane.clientHeight / 5;
    }
    for (const old of document.querySelectorAll("#viewer .panes .changed")) old.replaceWith(old.textContent);
    if (passages[number]?.[2] === "reworded") showChanges([0, 1].map(chosenOn));
    const rows = aligned(passages[number]?.[4] ?? []);
    const heading = `Passage ${number + 1} sentence by sentence, with the likeness in meaning (at most 1)`;
    byId("sentences").replaceChildren(...(rows.length ? [element("h4", {}, heading), ...rows] : []));
  }

  function show(number) {
    for (const row of document.querySelectorAll("tr.chosen")) row.classList.remove("chosen");
    pair = number;
    for (const link of linksTo(pair)) link.closest("tr").classList.add("chosen");
    const { documents: own, shares, passages } = pairs[pair];
    panes.forEach((pane, side) => {
      const shown = documents[own[side]];
      const share = passages.length ? ` · ${shares[side]} of its words matched` : "";
      byId(`name-${"ab"[side]}`).replaceChildren(element("bdi", {}, shown.name), share);
      draw(pane, side, shown, passages);
    });
    byId("next-passage").disabled = passages.length < 2;
    choose(0);
  }

  // The next pair is the next in the list, as it is sorted and searched now.
  function step(by) {
    const order = Array.from(list.querySelectorAll("a[href^='#pair-']"))
      .filter((link) => !link.closest("tr").filteredOut)
      .map((link) => numberIn(link.getAttribute("href")));
    const next = order.includes(pair) ? (order.indexOf(pair) + by) % order.length : Math.min(by, 0);
    if (order.length) goTo(`#pair-${order.at(next) + 1}`);
  }

  // On paper nothing scrolls, so each passage is set beside its twin.
  function besideTwin(number, kind) {
    const marks = panes.map((pane) => {
      const own = Array.from(pane.querySelectorAll("mark")).filter((mark) => mark.owners.includes(number));
      return element("mark", { className: kind }, own.map((mark) => mark.textContent).join(""));
    });
    if (kind === "reworded") showChanges(marks.map((mark) => [mark]));
    return element("div", { className: "panes" },
      ...marks.map((mark) => element("div", { className: "text", dir: "auto" }, mark)));
  }

  addEventListener("beforeprint", () => {
    byId("twins").replaceChildren(...pairs[pair].passages.flatMap((entry, n) => [
      element("p", { className: "caption" }, `Passage ${n + 1}: ${entry[3]}.`),
      ...(entry[4].length ? aligned(entry[4]) : [besideTwin(n, entry[2])]),
    ]));
  });
  addEventListener("afterprint", () => byId("twins").replaceChildren());
  panes.forEach((pane, side) => onActivate(pane, (event) => activate(side, event)));
  byId("key-meaning").hidden = !pairs.some(({ passages }) => passages.some((entry) => entry[4].length));
  byId("previous-pair").addEventListener("click", () => step(-1));
  byId("next-pair").addEventListener("click", () => step(1));
  byId("previous-pair").disabled = byId("next-pair").disabled = pairs.length < 2;
  byId("next-passage").addEventListener("click", () =>
    choose((passage + 1) % pairs[pair].passages.length));
  document.addEventListener("click", (event) => {
    const link = event.target.closest("tr")?.querySelector("a[href^='#pair-']");
    if (!link) return;
    list = link.closest("tbody");
    if (!event.target.closest("a")) goTo(link.getAttribute("href"));
  });
  document.addEventListener("input", (event) => {
    list = event.target.closest(".block")?.querySelector("tbody:has(a[href^='#pair-'])") ?? list;
  });
  finders.push((id) => {
    if (!pairs[numberIn(id)]) return null;
    show(numberIn(id));
    return byId("viewer");
  });
  show(0);
}

if (document.getElementById("pairs")) {
  startViewer(JSON.parse(document.getElementById("pairs").textContent));
}
