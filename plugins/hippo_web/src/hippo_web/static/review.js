// Keys for the review page. Each one presses a button that also works without this script.
const cards = [...document.querySelectorAll(".change")];
const answered = document.getElementById("answered");
let current;

function shownHeight(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return Math.min(bottom, innerHeight) - Math.max(top, 0);
}

// Nearly all of it shows, or it fills most of the window.
function isInView(element) {
  return shownHeight(element) >= Math.min(0.85 * element.offsetHeight, 0.6 * innerHeight);
}

function choose(card) {
  if (card === current) return;
  // Enter must not press a button that was left behind.
  if (current?.contains(document.activeElement)) document.activeElement.blur();
  current?.classList.remove("current");
  current = card;
  current?.classList.add("current");
}

// Between two tall cards, none is chosen.
function follow() {
  if (!current || !isInView(current)) choose(cards.find(isInView));
}

function show(card) {
  card.scrollIntoView({ block: "start" });
  choose(card);
  card.focus({ preventScroll: true });
}

function move(step) {
  const below = cards.findIndex((card) => card.getBoundingClientRect().top > 0);
  const next = below < 0 ? cards.length : below;
  const card = cards[current ? cards.indexOf(current) + step : next + Math.min(step, 0)];
  if (card) show(card);
  else document.querySelector(`a[rel=${step > 0 ? "next" : "prev"}]`)?.click();
}

function press(key) {
  const buttonIn = (place) => place?.querySelector(`[data-key="${key}"]`);
  const place = [current, answered].find((each) => buttonIn(each) && isInView(each));
  if (place) return buttonIn(place).click();
  if (current && isInView(current)) return;
  // It is unclear which change is meant. Show the likeliest, and let the person press again.
  const [likeliest] = cards.toSorted((one, other) => shownHeight(other) - shownHeight(one));
  if (buttonIn(likeliest)) show(likeliest);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "j" || event.key === "k") move(event.key === "j" ? 1 : -1);
  else if (/^[a-z]$/.test(event.key) && !event.repeat) press(event.key);
}

function start() {
  // After an answer, go on with the change that has moved into its place.
  const named = cards.find((card) => `#${card.id}` === location.hash);
  const after = location.hash === "#answered" && (answered?.nextElementSibling ?? cards.at(-1));
  const card = named ?? (cards.includes(after) ? after : cards[0]);
  if (card && isInView(card)) choose(card);
  else follow();
}

for (const card of cards) card.addEventListener("focusin", () => choose(card));
document.addEventListener("keydown", onKey);
document.querySelector(".keys")?.removeAttribute("hidden");
// Only now has the browser scrolled to the address's anchor.
addEventListener("pageshow", (event) => {
  if (event.persisted) return location.reload();
  start();
  addEventListener("scroll", follow, { passive: true });
  addEventListener("resize", follow);
  addEventListener("hashchange", start);
  // A list that opens above the cards moves them, and nothing scrolls.
  new ResizeObserver(follow).observe(document.body);
});
