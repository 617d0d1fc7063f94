// How the cards move. Nothing waits for any of this, and with reduced motion nothing moves.

const PIECES_OF_CONFETTI = 36;
const COLOURS = ["#ffcf4a", "#ff7a85", "#7fd4ff", "#fff", "#9be8a8"];
const isWanted = () => matchMedia("(prefers-reduced-motion: no-preference)").matches;

/** Fly a copy of one card into another. Call this before the first is taken away. */
export function merge(from, to) {
  if (!isWanted()) return;
  const [start, end] = [centreOf(from), centreOf(to)];
  const copy = from.cloneNode(true);
  delete copy.dataset.number;
  const landed = { translate: `${end.x - start.x}px ${end.y - start.y}px`, opacity: 0.2 };
  fly(copy, from, landed, { duration: 160, easing: "ease-in" });
  to.animate({ scale: [1, 1.14, 1] }, { duration: 220, delay: 120 });
}

export function shake(...cards) {
  const sideToSide = { translate: ["0", "-0.5rem", "0.5rem", "-0.3rem", "0"] };
  if (isWanted()) for (const card of cards) card.animate(sideToSide, 300);
}

export function throwConfetti(card) {
  if (!isWanted()) return;
  for (let at = 0; at < PIECES_OF_CONFETTI; at++) {
    const piece = document.createElement("i");
    piece.className = "confetti";
    piece.style.background = COLOURS[at % COLOURS.length];
    const angle = (2 * Math.PI * at) / PIECES_OF_CONFETTI;
    const reach = 20 + 30 * Math.random();
    const translate = `${reach * Math.cos(angle)}vmin ${reach * Math.sin(angle)}vmin`;
    const landed = { translate, rotate: `${720 * Math.random()}deg` };
    fly(piece, card, landed, { duration: 1200, easing: "cubic-bezier(0.1, 0.8, 0.3, 1)" });
  }
}

/** Show an element from the middle of a card for as long as its animation lasts. */
function fly(element, card, keyframes, timing) {
  const { x, y } = centreOf(card);
  element.classList.add("flying");
  element.inert = true;
  Object.assign(element.style, { left: `${x}px`, top: `${y}px` });
  card.parentElement.append(element);
  element.animate(keyframes, timing).onfinish = () => element.remove();
}

function centreOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}
