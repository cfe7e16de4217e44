// The server draws every part of the pages. This script sends what the user does, and puts the
// part that comes back in its place.
"use strict";

const POLL_MS = 300;
const DOUBLE_CLICK_MS = 500;
const LONGEST_CLICK_MS = 1000;
const OFFLINE = "The server does not answer. Start it again with “quillprint serve”, and use the page that it opens. Your cases are safe.";

// The token is in a cookie by now, and should stay out of the history and of screenshots.
if (new URLSearchParams(location.search).has("token")) history.replaceState(null, "", location.pathname);
// A page that the Back button brings back may show an earlier state.
addEventListener("pageshow", (event) => event.persisted && location.reload());

function say(element, text, isBad = false) {
  const message = element.closest("section, header").querySelector(":scope > .message");
  message.textContent = text;
  message.classList.toggle("bad", isBad);
}

// The options are a long list, so a refusal stands under its own.
function refuse(element, section, text) {
  const label = document.getElementById(element.id)?.closest("#method label");
  if (!label) return say(section, text, true);
  const message = Object.assign(document.createElement("p"), { className: "message bad own", role: "alert", textContent: text });
  label.after(message);
  message.scrollIntoView({ block: "nearest" });
}

// A refusal answers one thing that the user did, and the next may remove its cause.
function forgetRefusals() {
  for (const message of document.querySelectorAll(".message.bad")) {
    if (message.matches(".own")) message.remove();
    else say(message, "");
  }
}

// Replace a section's part. What was open, scrolled, focused or being typed stays so.
function show(section, html) {
  const part = section.querySelector(".part-of-page");
  const focused = part.contains(document.activeElement) ? document.activeElement : null;
  const typed = focused?.matches("input:not([type])") && focused.value !== focused.dataset.sent && focused.value !== focused.defaultValue;
  const opened = Array.from(part.querySelectorAll("details[open]"), (fold) => fold.id);
  const top = part.querySelector(".rows")?.scrollTop;
  part.innerHTML = html;
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  part.querySelector(".rows")?.scrollTo(0, top);
  if (!focused) return;
  const again = document.getElementById(focused.id) ?? part.querySelector("button, summary");
  again.focus({ preventScroll: true });
  if (again.id !== focused.id || !again.matches("input:not([type])")) return;
  if (typed) {
    again.value = focused.value;
    again.addEventListener("blur", () => again.dispatchEvent(new Event("change", { bubbles: true })), { once: true });
  }
  again.setSelectionRange(focused.selectionStart, focused.selectionEnd);
}

// Pressing the mouse sends what was typed. Were the answer drawn before the button is let go, it
// would replace what is being clicked, and the click would be lost.
let clickEnded = Promise.resolve();
addEventListener("pointerdown", () => {
  clickEnded = new Promise((done) => {
    addEventListener("pointerup", () => setTimeout(done), { once: true });
    setTimeout(done, LONGEST_CLICK_MS);
  });
});

// Requests go one after another, so that a run starts only after the changes before it.
let queue = Promise.resolve();
const lastRequestOf = new WeakMap();
function send(element, method, url, body, { during = "", after = "" } = {}) {
  const section = element.closest("section, header");
  if (method !== "GET") forgetRefusals();
  say(section, during);
  section.ariaBusy = true;
  const request = queue.then(async () => {
    try {
      const response = await fetch(url, { method, body }).catch(() => Promise.reject(new Error(OFFLINE)));
      const text = await response.text();
      const isJson = response.headers.get("content-type")?.includes("json");
      const answer = isJson && text ? JSON.parse(text) : {};
      if (!response.ok) throw new Error(answer.message ?? text);
      await clickEnded;
      if (!isJson && text) show(section, text);
      // The other lists show who has earlier work, and what was added twice.
      if (method === "POST" && section.matches(".field")) {
        for (const other of document.querySelectorAll(".field:has(.read)")) if (other !== section) send(other, "GET", other.dataset.upload);
      }
      say(section, after);
      if (answer.go) location.assign(answer.go);
      else if (element.matches("[data-reload], [data-delete]")) location.assign(location.pathname);
    } catch (error) {
      refuse(element, section, error.message);
      // A value that was refused is not the one in force.
      if (element.matches("input:not([type])")) element.value = element.defaultValue;
      if (element.matches("select")) for (const one of element.options) one.selected = one.defaultSelected;
    } finally {
      section.ariaBusy = lastRequestOf.get(section) !== request;
    }
  });
  lastRequestOf.set(section, request);
  queue = request;
}

function post(element, fields = {}) {
  const body = element.matches("form") ? new FormData(element) : new FormData();
  const { post: url, said, sent, reload, ...data } = element.dataset;
  for (const [key, value] of Object.entries({ ...data, ...fields })) body.append(key, value);
  send(element, "POST", url, body, { after: said });
}

function upload(element, files) {
  if (!files.length) return;
  const body = new FormData();
  for (const [file, name] of files) body.append("files", file, name);
  const during = `Reading ${files.length === 1 ? files[0][1] : `${files.length} files`}…`;
  send(element, "POST", element.closest("[data-upload]").dataset.upload, body, { during });
}

function uploadText(element, text, author = "") {
  const prefix = author.trim() ? `${author.trim().replace(/[\\/]/g, " ")}_-_` : "";
  // In a class, files of one name are one student's.
  const listed = element.closest("section").textContent;
  let name = "Pasted text.txt";
  for (let number = 2; listed.includes(name); number++) name = `Pasted text ${number}.txt`;
  // The byte order mark tells the reader that it is UTF-8.
  upload(element, [[new Blob(["\ufeff", text]), prefix + name]]);
}

async function filesUnder(entry) {
  if (entry.isFile) return [[await new Promise((done, fail) => entry.file(done, fail)), entry.fullPath]];
  const reader = entry.createReader();
  const found = [];
  for (let some; (some = await new Promise((done, fail) => reader.readEntries(done, fail))).length; ) {
    for (const inner of some) found.push(await filesUnder(inner));
  }
  return found.flat();
}

async function uploadTransfer(section, transfer) {
  const text = transfer.getData("text/plain");
  const items = Array.from(transfer.items).filter((item) => item.kind === "file");
  // A word processor copies a picture of the text beside the text.
  if (text.trim() && items.every((item) => item.type.startsWith("image/"))) return uploadText(section, text);
  const found = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry ? filesUnder(entry) : [[file, file.name]];
  });
  try {
    const files = (await Promise.all(found)).flat();
    if (files.length) upload(section, files);
    else say(section, "There are no files in this.", true);
  } catch (error) {
    say(section, `These files cannot be opened: ${error.message}`, true);
  }
}

// Show a dialog, and resolve to its form's controls if the user agrees.
function ask(id) {
  const dialog = document.getElementById(id);
  const form = dialog.querySelector("form");
  form.reset();
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((done) => {
    dialog.onclose = () => done(dialog.returnValue === "yes" && form.elements);
  });
}

// When a row is removed the next one takes its place, under the second click of a double click.
let lastRemoval = { timeStamp: -Infinity };
function repeatsRemoval(click) {
  const [last, isNear] = [lastRemoval, Math.abs(click.clientY - lastRemoval.clientY) < 5];
  lastRemoval = click;
  return click.detail > 1 || (isNear && click.timeStamp - last.timeStamp < DOUBLE_CLICK_MS);
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.post?.endsWith("/remove") && repeatsRemoval(event)) return;
  const data = button?.dataset ?? {};
  if ("pick" in data) button.nextElementSibling.click();
  else if ("post" in data) post(button);
  else if ("paste" in data) {
    const section = button.closest("section");
    const form = await ask("paste");
    if (form) uploadText(section, form.text.value, form.author.value);
  } else if ("keep" in data) {
    const section = button.closest("section");
    const form = await ask("keep");
    const after = "Saved. Every case now offers it as a saved collection.";
    if (form) send(section, "POST", data.keep, new URLSearchParams({ title: form.title.value }), { after });
  } else if ("delete" in data) {
    document.getElementById("confirm-text").textContent = data.confirm;
    if (await ask("confirm")) send(button, "DELETE", data.delete);
  }
});

document.addEventListener("change", ({ target }) => {
  if (target.type === "file") {
    upload(target, Array.from(target.files, (file) => [file, file.webkitRelativePath || file.name]));
    target.value = "";
  } else if (target.dataset.post && target.isConnected) {
    target.dataset.sent = target.value;
    post(target, { [target.name]: target.type === "checkbox" ? target.checked : target.value });
  }
});

document.addEventListener("submit", (event) => {
  if (!event.target.dataset.post) return;
  event.preventDefault();
  post(event.target);
});

const zoneOf = (target) => target.closest?.("[data-upload]:not(:disabled *)");
function highlight(zone) {
  for (const one of document.querySelectorAll("[data-upload]")) one.classList.toggle("over", one === zone);
}
// A file that misses its place must not replace the page.
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  highlight(zoneOf(event.target));
  if (!zoneOf(event.target)) event.dataTransfer.dropEffect = "none";
});
document.addEventListener("dragleave", (event) => event.relatedTarget || highlight(null));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  highlight(null);
  if (zoneOf(event.target)) uploadTransfer(zoneOf(event.target), event.dataTransfer);
});
document.addEventListener("paste", (event) => {
  if (document.activeElement.matches("input, textarea")) return;
  const zone = zoneOf(document.activeElement) ?? document.querySelector(".field:hover:not(:disabled *)");
  if (zone) uploadTransfer(zone, event.clipboardData);
});

const watched = document.querySelector("[data-progress]");
if (!watched) for (const unread of document.querySelectorAll("[data-unread]")) send(unread, "GET", unread.dataset.unread);

// A recipe's options are fetched when they are first looked at.
const options = document.querySelector("[data-options]");
function loadOptions() {
  if (!watched && options.closest("details").open && !options.children.length) send(options, "POST", options.dataset.options);
}
if (options) {
  options.closest("details").addEventListener("toggle", loadOptions);
  loadOptions();
}

async function watch() {
  const response = await fetch(watched.dataset.progress).catch(() => null);
  if (!response?.ok) return say(watched, OFFLINE, true);
  const { go, waiting, done, total, seconds } = await response.json();
  if (go) return location.replace(go);
  const bar = watched.querySelector("progress");
  const isCounted = total > 1 && done < total;
  if (isCounted) Object.assign(bar, { max: total, value: done });
  else bar.removeAttribute("value");
  const steps = waiting ? "Waiting for other jobs to end. " : isCounted ? `${done} of ${total} steps done. ` : "";
  document.getElementById("steps").textContent = `${steps}${seconds} s so far.`;
  setTimeout(watch, POLL_MS);
}
if (watched) watch();
