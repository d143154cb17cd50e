// Makes an age key pair. The private half goes into a download and never into a field or a request.

const ALPHABET = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";
const GENERATOR = [0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd, 0x2a1462b3];

// Bech32, as in BIP 173.
function bech32(prefix, bytes) {
  const bits = bytes.map((byte) => byte.toString(2).padStart(8, "0")).join("");
  const words = bits.match(/.{1,5}/g).map((word) => parseInt(word.padEnd(5, "0"), 2));
  const codes = [...prefix].map((letter) => letter.charCodeAt(0));
  const expanded = [...codes.map((code) => code >> 5), 0, ...codes.map((code) => code & 31)];
  let sum = 1;
  for (const word of [...expanded, ...words, 0, 0, 0, 0, 0, 0]) {
    const top = sum >> 25;
    sum = ((sum & 0x1ffffff) << 5) ^ word;
    GENERATOR.forEach((term, bit) => (sum ^= (top >> bit) & 1 ? term : 0));
  }
  const checksum = [25, 20, 15, 10, 5, 0].map((shift) => ((sum ^ 1) >> shift) & 31);
  return `${prefix}1${[...words, ...checksum].map((word) => ALPHABET[word]).join("")}`;
}

function fromBase64Url(text) {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  return [...binary].map((letter) => letter.charCodeAt(0));
}

async function makeKey() {
  const pair = await crypto.subtle.generateKey("X25519", true, ["deriveBits"]);
  const { d, x } = await crypto.subtle.exportKey("jwk", pair.privateKey);
  const recipient = bech32("age", fromBase64Url(x));
  const identity = bech32("age-secret-key-", fromBase64Url(d)).toUpperCase();
  const text = `# created: ${new Date().toISOString()}\n# public key: ${recipient}\n${identity}\n`;
  return { recipient, file: new Blob([text], { type: "application/octet-stream" }) };
}

const part = (id) => document.getElementById(id);
const form = part("new-key");

part("make").addEventListener("click", async () => {
  part("make").disabled = true;
  const key = await makeKey().catch(() => null);
  if (!key) {
    part("unsupported").hidden = false;
    return;
  }
  form.elements.recipient.value = part("public").textContent = key.recipient;
  part("download").href = URL.createObjectURL(key.file);
  part("download").download = `hippo-${key.recipient.slice(4, 12)}.agekey`;
  part("make").hidden = true;
  form.hidden = false;
  part("download").focus();
});

part("download").addEventListener("click", () => (form.elements.saved.disabled = false));
form.elements.saved.addEventListener("change", (event) => {
  part("use").disabled = !event.target.checked;
});
