// Reads a typed number, as treedrill.marking.typed does. A number is [top, bottom], in BigInts.

const size = (n) => (n < 0n ? -n : n);
const LARGEST = 10n ** 400n;

export function need(condition) {
  if (!condition) throw new RangeError("unreadable");
}

function ratio(top, bottom) {
  need(bottom !== 0n && size(top) < LARGEST && size(bottom) < LARGEST);
  return bottom < 0n ? [-top, -bottom] : [top, bottom];
}

export const plus = ([a, b], [c, d]) => ratio(a * d + c * b, b * d);
export const times = ([a, b], [c, d]) => ratio(a * c, b * d);
const over = ([a, b], [c, d]) => ratio(a * d, b * c);
export const negative = ([a, b]) => [-a, b];
const float = ([a, b]) => Number(a) / Number(b);

function decimal(text) {
  const [, whole, places, exponent = 0] = text.match(/^(-?\d*)\.?(\d*)(?:e([-+]?\d+))?$/);
  need(Math.abs(exponent) <= 100);
  const shift = BigInt(exponent - places.length);
  return (shift < 0n ? over : times)([BigInt(whole + places), 1n], [10n ** size(shift), 1n]);
}

/** Fourteen digits, so that sqrt(0.09) is 0.3 exactly. */
function rounded(value) {
  need(Number.isFinite(value));
  return decimal(value.toExponential(13));
}

function power(base, [top, bottom]) {
  need(base[0] !== 0n || top > 0n);
  if (top % bottom === 0n && size(top / bottom) <= 100n) {
    const [a, b] = base.map((n) => n ** size(top / bottom));
    return top < 0n ? ratio(b, a) : ratio(a, b);
  }
  const sign = base[0] < 0n && bottom % 2n ? -1 : 1;
  return rounded((top % 2n ? sign : 1) * (sign * float(base)) ** float([top, bottom]));
}

const { sqrt, cbrt, exp, log, log2, log10, abs } = Math;
const FUNCTIONS = new Map(Object.entries({ sqrt, cbrt, exp, ln: log, log, log2, log10, abs }));
const CONSTANTS = new Map(Object.entries({ e: Math.E, pi: Math.PI }));
const SPELLINGS = new Map(Object.entries({
  "×": "*", "·": "*", "⋅": "*", "÷": "/", "**": "^", "√": "sqrt", "∛": "cbrt", "π": "pi",
  "[": "(", "]": ")", "{": "(", "}": ")", "log_2": "log2", "log₂": "log2", "log_10": "log10",
}));
const TOKEN = /(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|log(?:_?2|_?10|₂)(?= ?\()|[a-z]+|\*\*|\S/g;

function expression(text) {
  const lowered = (digits) => `^${digits.normalize("NFKC").replace("−", "-")} `;
  const raised = text.replace(/⁻?[⁰¹²³⁴-⁹]+/g, lowered);
  const tokens = (raised.match(TOKEN) ?? []).map((token) => SPELLINGS.get(token) ?? token);
  const take = (...kinds) => kinds.includes(tokens[0]) && tokens.shift();
  const nextIsNumber = () => /^\.?\d/.test(tokens[0]);
  const nextIsFactor = () => tokens[0] === "(" || CONSTANTS.has(tokens[0]);
  const closed = (value, by = ")") => (need(take(by)), value);

  function sum() {
    let value = product();
    while (["+", "-"].includes(tokens[0])) {
      value = plus(value, take("+", "-") === "-" ? negative(product()) : product());
    }
    return value;
  }
  function product() {
    for (let value = signed(), sign; ; ) {
      if (nextIsFactor() || FUNCTIONS.has(tokens[0])) {
        need(sign !== "/");
        value = times(value, signed());
      } else if ((sign = take("*", "/"))) value = (sign === "*" ? times : over)(value, signed());
      else return value;
    }
  }
  function signed() {
    if (take("+")) return signed();
    if (take("-")) return negative(signed());
    const base = atom();
    return take("^") ? power(base, signed()) : base;
  }
  function atom() {
    if (nextIsNumber()) return decimal(tokens.shift());
    if (take("(")) return closed(sum());
    if (take("|")) return closed(sum(), "|").map(size);
    const name = tokens.shift();
    if (CONSTANTS.has(name)) return rounded(CONSTANTS.get(name));
    need(FUNCTIONS.has(name));
    const apply = (value) => FUNCTIONS.get(name)(float(value));
    if (take("(")) {
      const value = apply(sum());
      return closed(rounded(name === "log" && take(",") ? value / apply(sum()) : value));
    }
    need(nextIsNumber() || CONSTANTS.has(tokens[0]));
    const value = apply(atom());
    need(tokens[0] !== "^" && !nextIsFactor());
    return rounded(value);
  }
  const value = sum();
  need(tokens.length === 0);
  return value;
}

/** The readings of a numeral, with a decimal point and with a decimal comma. */
function numerals(text) {
  const found = text.match(/^([-+]?) ?[$€£]?(-?)([\d.,' ]*\d\.??)(e[-+]?\d+)?(?: ?€)?\.?$/);
  if (!found || (found[1] && found[2])) return [];
  const [, sign, inner, digits, exponent = ""] = found;
  return (digits.includes(",") ? [".,", ",."] : [".,"]).flatMap(([point, group]) => {
    const whole = `\\d*|[1-9]\\d{0,2}(?:[${group}' ]\\d{3})+|[1-9]\\d?(?:,\\d\\d)+,\\d{3}`;
    const parts = digits.match(`^(${whole})(?:[${point}](\\d*))?$`);
    if (!parts) return [];
    const value = decimal(`${parts[1].replace(/\D/g, "")}.${parts[2] ?? ""}${exponent}`);
    return [sign + inner === "-" ? negative(value) : value];
  });
}

export function readings(text) {
  if (/^-?\d*[.,](\d{3} )+\d{1,3}$/.test(text)) {
    return [decimal(text.replaceAll(" ", "").replace(",", "."))];
  }
  const mixed = text.match(/^([-+]?) ?(\d+) (\d+) ?\/ ?(\d+)$/);
  if (mixed) {
    const [whole, top, bottom] = mixed.slice(2).map(BigInt);
    need(top < bottom);
    return [ratio((whole * bottom + top) * (mixed[1] === "-" ? -1n : 1n), bottom)];
  }
  const values = numerals(text);
  if (values.length) return values;
  need(!/^(\([$€£]?[\d.,]+\)|\d+([-/.])\d+\2\d+([ t].*)?)$/.test(text));
  const commas = text.includes("log") ? text : text.replace(/(\d),(?=\d)(?!\d{3}(?!\d))/g, "$1.");
  return [expression(commas)];
}

/** What the text may also mean: 1.177 as 1177, and 45/80 or 0.92 as a percentage. */
export function otherForms(text, percent) {
  if (percent && !text.endsWith("%")) {
    return readings(text).filter(([a, b]) => size(a) <= b).map(([a, b]) => [100n * a, b]);
  }
  return /^-?[1-9]\d{0,2}\.\d{3}$/.test(text) ? [decimal(text.replace(".", ""))] : [];
}
