// Keys for the review page. Each one presses a button that also works without this script.
const cards = [...document.querySelectorAll(".change")];
let current;

function choose(card) {
  current?.classList.remove("current");
  current = card;
  current.classList.add("current");
}

function move(step) {
  const card = cards[cards.indexOf(current) + step];
  if (!card) return document.querySelector(`a[rel=${step > 0 ? "next" : "prev"}]`)?.click();
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

function press(button) {
  // Nobody should answer a change that has scrolled out of sight.
  const { top, bottom } = current.getBoundingClientRect();
  if (bottom < 0 || top > innerHeight) current.scrollIntoView();
  else button.click();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "j" || event.key === "k") return move(event.key === "j" ? 1 : -1);
  const button = [...current.querySelectorAll("[data-key]")].find((b) => b.dataset.key === event.key);
  if (button && !event.repeat) press(button);
}

if (cards.length) {
  // After an answer, the address names the place that the next change has moved into.
  const place = Number(location.hash.match(/^#change-([1-9]\d*)$/)?.[1] ?? 1);
  choose(cards[Math.min(place, cards.length) - 1]);
  for (const card of cards) card.addEventListener("focusin", () => choose(card));
  document.addEventListener("keydown", onKey);
  document.querySelector(".keys")?.removeAttribute("hidden");
}
