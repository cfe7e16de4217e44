
// Every result and pair has an address, so the browser's Back button and bookmarks work.
// A script that draws a place on demand adds a function here, which returns its element.
const finders = [(id) => document.getElementById(id)];
let address = "";

function arrive() {
  const wayBack = `td a[href="${CSS.escape(address)}"]`;
  address = location.hash;
  const place = finders.map((find) => find(address.slice(1))).find(Boolean);
  for (let fold = place; (fold = fold?.closest("details:not([open])")); ) fold.open = true;
  // In a list, the reader goes on from the link to the place that they come from.
  const links = Array.from((place ?? document).querySelectorAll(wayBack));
  const link = links.find((link) => link.closest("table").checkVisibility() && !link.closest("tr").filteredOut);
  if (link) {
    link.closest("table").reveal?.(link.closest("tr"));
    link.focus({ preventScroll: true });
    link.scrollIntoView({ block: "center" });
  } else if (place) {
    const start = place.querySelector(":scope > summary") ?? Object.assign(place, { tabIndex: -1 });
    if (!place.contains(document.activeElement)) start.focus({ preventScroll: true });
    place.scrollIntoView();
  }
}

function goTo(hash) {
  location.hash = hash;
  arrive();
}

// Links are followed here, since in a notebook's frame they would lead to the notebook itself.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  const part = event.target.closest(".part:not([open]) > summary")?.parentNode;
  if (!(link || part) || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  goTo(link ? link.getAttribute("href") : `#${part.id}`);
});
addEventListener("hashchange", () => location.hash !== address && arrive());
addEventListener("DOMContentLoaded", () => location.hash && arrive());
