// Exact arithmetic. A fraction is a numerator and a denominator, both BigInts.

const OPERATIONS = {
  "+": ([a, b], [c, d]) => [a * d + c * b, b * d],
  "−": ([a, b], [c, d]) => [a * d - c * b, b * d],
  "×": ([a, b], [c, d]) => [a * c, b * d],
  "÷": ([a, b], [c, d]) => [a * d, b * c],
};

export const isSign = (text) => text in OPERATIONS;

/** The result in lowest terms, with a positive denominator. Division by zero is a RangeError. */
export function calculate(left, sign, right) {
  const [top, bottom] = OPERATIONS[sign](left, right);
  if (bottom === 0n) throw new RangeError();
  let [divisor, rest] = [top, bottom];
  while (rest) [divisor, rest] = [rest, divisor % rest];
  if (divisor < 0n !== bottom < 0n) divisor = -divisor;
  return [top / divisor, bottom / divisor];
}
