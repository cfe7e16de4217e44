
// Each figure can be saved. An SVG's own unit is the point, a 72nd of an inch.
const DOTS_PER_INCH = 300;

function crc32(bytes) {
  let sum = ~0;
  for (const byte of bytes) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return ~sum;
}

// A canvas does not write the PNG chunk that tells a word processor how large the picture is.
function withResolution(png) {
  const HEADER = 33;
  const chunk = new Uint8Array(21);
  const fields = new DataView(chunk.buffer);
  fields.setUint32(0, 9);
  chunk.set(new TextEncoder().encode("pHYs"), 4);
  for (const at of [8, 12]) fields.setUint32(at, Math.round(DOTS_PER_INCH / 0.0254));
  chunk[16] = 1; // The unit is the metre.
  fields.setInt32(17, crc32(chunk.subarray(4, 17)));
  return new Blob([png.slice(0, HEADER), chunk, png.slice(HEADER)], { type: png.type });
}

async function saveFigure(figure, format) {
  const svg = figure.querySelector("svg");
  const copy = svg.cloneNode(true);
  for (const cursor of copy.querySelectorAll(".cursor")) cursor.remove();
  const source = new XMLSerializer().serializeToString(copy);
  let href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(source)}`;
  if (format === "png") {
    const image = element("img", { src: href });
    await image.decode();
    const [width, height] = ["width", "height"].map((side) =>
      Math.round((svg.viewBox.baseVal[side] * DOTS_PER_INCH) / 72));
    const canvas = element("canvas", { width, height });
    canvas.getContext("2d").drawImage(image, 0, 0, width, height);
    href = URL.createObjectURL(withResolution(await new Promise((done) => canvas.toBlob(done))));
  }
  const subject = figure.closest("[data-subject]").dataset.subject.replace(/\.[a-z]{2,6}$/i, "");
  const name = [subject, figure.querySelector("h3").textContent].filter(Boolean).join(" - ");
  element("a", { href, download: `${name}.${format}` }).click();
}

for (const figure of document.querySelectorAll("figure:has(svg)")) {
  const caption = figure.querySelector("figcaption");
  const buttons = ["svg", "png"].map((format) =>
    element("button", { onclick: () => saveFigure(figure, format) }, format.toUpperCase()));
  caption.append(" ", element("span", { className: "save" }, "Save as", ...buttons));
  // On a phone a wide figure scrolls sideways, so that its labels can be read.
  if (figure.classList.contains("wide")) {
    const button = element("button", {}, "Fit to the screen");
    button.onclick = () => {
      button.textContent = figure.classList.toggle("fitted") ? "Enlarge" : "Fit to the screen";
    };
    const hint = element("span", {}, "Scroll sideways for the rest. ");
    figure.querySelector(".scroll").before(element("p", { className: "fit caption" }, hint, button));
  }
}
