
// Reuse: the chosen pair side by side. A passage is [span in a, span in b, kind, description,
// sentences], each of its sentences is [span in a, span in b, similarity], and a document holds
// pieces of its text, each [start, text]. Offsets count code points.
function startViewer({ documents, pairs }) {
  const WORD = /(\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{M}\p{N}])+)/gu;
  const byId = (id) => document.getElementById(id);
  const panes = [byId("pane-a"), byId("pane-b")];
  const links = Array.from(document.querySelectorAll("a[href^='#pair-']"));
  const listed = () => Array.from(links[0].closest("tbody").rows, (row) => row.querySelector("a"));
  let pair = 0;
  let passage = -1;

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
          // Where passages overlap, each click goes on to the next of them.
          onActivate(mark, () => choose(owners[(owners.indexOf(passage) + 1) % owners.length], pane));
          pane.append(mark);
        } else pane.append(part);
        reached = edge;
      }
    }
    if (reached < length) pane.append(gap());
    pane.scrollTop = 0;
  }

  // In the chosen passage, if it is reworded, the words that its twin lacks lose their shade.
  function showChanges(reworded) {
    const chosen = panes.map((pane) => Array.from(pane.querySelectorAll(".chosen")));
    const words = chosen.map((marks) =>
      new Set(marks.map((mark) => mark.textContent).join("").toLowerCase().match(WORD)));
    for (const old of document.querySelectorAll(".panes .changed")) old.replaceWith(old.textContent);
    chosen.forEach((marks, side) => reworded && marks.forEach((mark) => {
      const parts = mark.textContent.split(WORD); // Words are at the odd places.
      const lacks = (n) => parts[n] && !words[1 - side].has(parts[n].toLowerCase());
      const changed = (n) => (n % 2 ? lacks(n) : parts[n] && lacks(n - 1) && lacks(n + 1));
      mark.replaceChildren();
      parts.forEach((part, n) =>
        mark.append(changed(n) ? element("span", { className: "changed" }, part) : part));
      mark.normalize();
    }));
  }

  // A row for each pair of sentences of a passage that was matched by meaning.
  function aligned(sentences) {
    const cell = (side, [start, end]) => {
      const { pieces } = documents[pairs[pair].documents[side]];
      const [first, text] = pieces.findLast(([at]) => at <= start);
      const points = /[\ud800-\udfff]/.test(text) ? Array.from(text) : text;
      const wording = Array.from(points.slice(start - first, end - first)).join("");
      return element("div", { className: "text", dir: "auto" }, wording);
    };
    return sentences.map(([a, b, similarity]) => element("div", { className: "aligned" },
      cell(0, a), element("span", { className: "caption" }, similarity.toFixed(2)), cell(1, b)));
  }

  function choose(number, clicked) {
    passage = number;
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
    showChanges(passages[number]?.[2] === "reworded");
    const rows = aligned(passages[number]?.[4] ?? []);
    const heading = `Passage ${number + 1} sentence by sentence, with the likeness in meaning (at most 1)`;
    byId("sentences").replaceChildren(...(rows.length ? [element("h4", {}, heading), ...rows] : []));
  }

  function show(number) {
    links[pair].closest("tr").classList.remove("chosen");
    pair = number;
    links[pair].closest("tr").classList.add("chosen");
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

  // The next pair is the next in the list, as it is sorted now.
  function step(by) {
    const order = listed();
    show(links.indexOf(order.at((order.indexOf(links[pair]) + by) % order.length)));
  }

  // On paper nothing scrolls, so each passage is set beside its twin.
  addEventListener("beforeprint", () => {
    const marks = panes.map((pane) => Array.from(pane.querySelectorAll("mark")));
    byId("twins").replaceChildren(...pairs[pair].passages.flatMap((entry, n) => [
      element("p", { className: "caption" }, `Passage ${n + 1}: ${entry[3]}.`),
      ...(entry[4].length ? aligned(entry[4]) : [element("div", { className: "panes" }, ...marks.map((own) => {
        const parts = own.filter((mark) => mark.owners.includes(n)).map((mark) => mark.textContent);
        return element("div", { className: "text", dir: "auto" }, parts.join(""));
      }))]),
    ]));
  });
  addEventListener("afterprint", () => byId("twins").replaceChildren());
  byId("key-meaning").hidden = !pairs.some(({ passages }) => passages.some((entry) => entry[4].length));
  byId("previous-pair").addEventListener("click", () => step(-1));
  byId("next-pair").addEventListener("click", () => step(1));
  byId("previous-pair").disabled = byId("next-pair").disabled = pairs.length < 2;
  byId("next-passage").addEventListener("click", () =>
    choose((passage + 1) % pairs[pair].passages.length));
  links[0].closest("tbody").addEventListener("click", (event) => {
    const link = event.target.closest("tr")?.querySelector("a");
    if (!link) return;
    show(links.indexOf(link));
    byId("viewer").scrollIntoView({ block: "nearest" });
  });
  show(0);
}

if (document.getElementById("pairs")) {
  startViewer(JSON.parse(document.getElementById("pairs").textContent));
}
