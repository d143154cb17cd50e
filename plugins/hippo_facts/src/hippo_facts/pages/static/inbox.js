// Keeps an unsent report through Back, a reload or a look at another page.
//
// A browser may write a tab's storage to disk, and any report may hold a secret. So the draft is
// encrypted, with a key that comes with the page and that only the running server knows.

const DRAFT = "hippo-inbox-draft";
// With its ticket, a draft that did arrive is not filed again.
const TEXT_FIELDS = ["text", "about", "kind", "ticket"];
const form = document.getElementById("report");

function checkLength() {
  const over = [...form.elements.text.value.trim()].length - Number(form.dataset.most);
  const advice = `This is too long. Shorten it by ${over.toLocaleString("en")} characters, or send it in parts.`;
  form.elements.text.setCustomValidity(over > 0 ? advice : "");
}

// The browser's error page would take the text off the screen.
async function sendIfReachable(event) {
  event.preventDefault();
  const answer = await fetch("/static/icon.svg", { method: "HEAD" }).catch(() => null);
  const isReachable = answer !== null && answer.status < 500;
  document.getElementById("unreachable").hidden = isReachable;
  if (isReachable) form.submit();
}

const toHex = (bytes) => Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");
const fromHex = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));

async function save(key) {
  const plain = new TextEncoder().encode(JSON.stringify(Object.fromEntries(new FormData(form))));
  const iv = crypto.getRandomValues(new Uint8Array(12));
  const sealed = await crypto.subtle.encrypt({ name: "AES-GCM", iv }, key, plain);
  sessionStorage.setItem(DRAFT, `${toHex(iv)} ${toHex(sealed)}`);
}

async function restore(key) {
  const [iv, sealed] = sessionStorage.getItem(DRAFT).split(" ").map(fromHex);
  // It cannot be opened after a restart, or by the holder of another key.
  const plain = await crypto.subtle.decrypt({ name: "AES-GCM", iv }, key, sealed).catch(() => null);
  if (plain === null || form.elements.text.value) return;
  const draft = JSON.parse(new TextDecoder().decode(plain));
  for (const name of TEXT_FIELDS) form.elements[name].value = draft[name];
  form.elements.secret.checked = "secret" in draft;
  checkLength();
}

async function keepDraft() {
  const raw = fromHex(form.dataset.draftKey);
  const key = await crypto.subtle.importKey("raw", raw, "AES-GCM", false, ["encrypt", "decrypt"]);
  if (form.dataset.state === "added") sessionStorage.removeItem(DRAFT);
  // A reload would post the refused text again, in place of what was typed since.
  if (form.dataset.state === "returned") history.replaceState(null, "", location.pathname);
  if (form.dataset.state === "new" && sessionStorage.getItem(DRAFT)) await restore(key);
  if (form.elements.text.value) await save(key);
  form.addEventListener("input", () => save(key));
}

if (form) {
  form.addEventListener("input", checkLength);
  form.addEventListener("submit", sendIfReachable);
  // Browsers encrypt only on loopback and over HTTPS.
  if (crypto.subtle) keepDraft();
}
