
// A marked text can show one feature at a time.
for (const text of document.querySelectorAll(".key + .sheet")) {
  const marks = text.querySelectorAll("mark[title]");
  const labels = [...new Set(Array.from(marks, (mark) => mark.title))].sort(collator.compare);
  if (labels.length < 2) continue;
  const options = labels.map((label) => new Option(label, label));
  const select = element("select", { ariaLabel: "Feature" }, new Option("All features", ""), ...options);
  select.addEventListener("change", () => {
    for (const mark of marks) {
      mark.classList.toggle("muted", select.value !== "" && mark.title !== select.value);
    }
    const first = text.querySelector("mark:not(.muted)");
    text.scrollTop = first.offsetTop - text.clientHeight / 5;
  });
  text.previousElementSibling.append(select);
}

// Paper cannot be clicked, so folded tables and the recipe are opened for it.
let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = Array.from(document.querySelectorAll(".fold:not([open])"));
  for (const fold of unfolded) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of unfolded) fold.open = false;
});
