
// Links are followed here, since in a notebook's frame they would lead to the notebook itself.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link) return;
  event.preventDefault();
  const part = document.getElementById(link.getAttribute("href").slice(1));
  if (part) {
    part.open = true;
    part.scrollIntoView();
  }
});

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

// Each figure can be saved. An SVG's own unit is the point, so this scale gives 300 dots an inch.
const PRINT_SCALE = 300 / 72;

async function saveFigure(figure, format) {
  const svg = figure.querySelector("svg");
  const source = new XMLSerializer().serializeToString(svg);
  let href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(source)}`;
  if (format === "png") {
    const image = element("img", { src: href });
    await image.decode();
    const { width, height } = svg.viewBox.baseVal;
    const canvas = element("canvas", { width: width * PRINT_SCALE, height: height * PRINT_SCALE });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    href = canvas.toDataURL();
  }
  element("a", { href, download: `${figure.querySelector("h3").textContent}.${format}` }).click();
}

for (const figure of document.querySelectorAll("figure:has(svg)")) {
  const buttons = ["svg", "png"].map((format) =>
    element("button", { onclick: () => saveFigure(figure, format) }, format.toUpperCase()));
  figure.lastElementChild.append(" ", element("span", { className: "save" }, "Save as", ...buttons));
  if (figure.classList.contains("wide")) {
    const onclick = ({ target }) => {
      target.textContent = figure.classList.toggle("enlarged") ? "Fit to the screen" : "Enlarge";
    };
    figure.lastElementChild.append(element("button", { className: "enlarge", onclick }, "Enlarge"));
  }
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
