"use strict";

// ---- Reading a typed answer, as treedrill.marking does. A number is [top, bottom], in BigInts.

const size = (n) => (n < 0n ? -n : n);
const LARGEST = 10n ** 400n;

function need(condition) {
  if (!condition) throw new RangeError("unreadable");
}

function ratio(top, bottom) {
  need(bottom !== 0n && size(top) < LARGEST && size(bottom) < LARGEST);
  return bottom < 0n ? [-top, -bottom] : [top, bottom];
}

const plus = ([a, b], [c, d]) => ratio(a * d + c * b, b * d);
const times = ([a, b], [c, d]) => ratio(a * c, b * d);
const over = ([a, b], [c, d]) => ratio(a * d, b * c);
const negative = ([a, b]) => [-a, b];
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

function readings(text) {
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
function otherForms(text, percent) {
  if (percent && !text.endsWith("%")) {
    return readings(text).filter(([a, b]) => size(a) <= b).map(([a, b]) => [100n * a, b]);
  }
  return /^-?[1-9]\d{0,2}\.\d{3}$/.test(text) ? [decimal(text.replace(".", ""))] : [];
}

// A name before the number, as in SSE = 4, ln(x) < 1.5 or home value ≤ 30.
const LEAD_IN = /^'?([√\p{L}_][\p{L}\p{N}_()^]*( [\p{L}_][\p{L}\p{N}_]*)* ?([<>]=?|[=≈≤≥])|[=≈~])? ?/u;

function markChoice(rule, text) {
  const letters = [...text.replace(/\b(and|or)\b|[ ,;/&+.:()[\]]/g, "").toUpperCase()].sort();
  need(letters.length && letters.every((each, k) => each in rule.choices && each !== letters[k + 1]));
  if (letters.join("") === rule.answer) return { verdict: "right" };
  return { verdict: "wrong", mistake: rule.choices[letters.join("")] };
}

function markValue(rule, value) {
  const beyond = (end) => plus(value, negative(end.split("/").map(BigInt)))[0];
  const within = ([low, high]) => beyond(low) >= 0n && beyond(high) <= 0n;
  if (rule.accepted.some(within)) return { verdict: "right" };
  return { verdict: "wrong", mistake: rule.mistakes.find(([, ends]) => within(ends))?.[0] };
}

/** The verdict on what was typed, and the name of its mistake if it has one. */
function mark(rule, typed) {
  const text = typed
    .replace(/[¼-¾⅐-⅟]/g, " $&")
    .replace(/[¼-¾⅐-⅟！-～]/g, (letter) => letter.normalize("NFKC"))
    .replace(/[−–—]/g, "-").replace(/⁄/g, "/").replace(/[\u200b\ufeff]/g, "")
    .replace(/\s+/g, " ").trim().toLowerCase();
  if (/^(-{0,2}|n\/?a|blank)$/.test(text)) return { verdict: "blank" };
  try {
    if (rule.kind === "choice") return markChoice(rule, text);
    const bare = text.replace(LEAD_IN, "");
    const scale = [1n, bare.endsWith("%") && !rule.percent ? 100n : 1n];
    const known = (values) => values
      .map((value) => markValue(rule, value))
      .filter(({ verdict, mistake }) => verdict === "right" || mistake);
    const meant = known(readings(bare.replace(/ ?%$/, "")).map((value) => times(value, scale)));
    need(meant.every(({ mistake }) => mistake === meant[0].mistake));
    return meant[0] ?? known(otherForms(bare, rule.percent))[0] ?? { verdict: "wrong" };
  } catch (error) {
    if (error instanceof RangeError) return { verdict: "unreadable" };
    throw error;
  }
}

// ---- The file's contents, and stored progress. docs/practice.md describes the format.

const $ = (selector, root = document) => root.querySelector(selector);
const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
const total = (values) => Number(values.reduce((a, b) => a + b, 0).toFixed(2));

const data = JSON.parse($("#data").textContent);
const cards = new Map(data.cards.map((card) => [card.id, card]));
const sheet = data.cards.filter((card) => !card.spare);
const contents = {};
const unpacking = [];

function unpack(batch) {
  return (unpacking[batch] ??= (async () => {
    const bytes = Uint8Array.from(atob(data.batches[batch]), (letter) => letter.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    const [blocks, entries] = await new Response(stream).json();
    for (const key in entries) contents[key] = entries[key].map((k) => blocks[k]).join("");
  })());
}

async function content(key) {
  await unpack(cards.get(key)?.batch ?? data.batches.length - 1);
  return document.createRange().createContextualFragment(contents[key]);
}

const FORMAT = 1;
const KEY = `treedrill-practice-${data.id}`;
const afresh = () => ({ format: FORMAT, current: sheet[0].id, attempts: {}, exam: null });
let state = afresh();
let keeping = true;

function load() {
  try {
    const stored = JSON.parse(localStorage.getItem(KEY));
    // What a later release stored is left as it is.
    keeping = !(stored?.format > FORMAT);
    const sound = stored?.format === FORMAT && stored.attempts &&
      Object.values(stored.attempts).every((attempt) => Array.isArray(attempt?.parts));
    state = sound ? stored : afresh();
  } catch (error) {
    keeping = error instanceof SyntaxError;
  }
  if (!cards.has(state.current)) state.current = sheet[0].id;
  if (!state.exam?.ids?.every((id) => cards.has(id))) state.exam = null;
}

function save() {
  try {
    if (keeping) localStorage.setItem(KEY, JSON.stringify(state));
  } catch {
    keeping = false;
  }
  fill($("header"), { unsaved: !keeping });
}

// ---- Choosing the next problem.

const attemptAt = (card) => state.attempts[card.id];
const resultOf = (card) => attemptAt(card)?.result;
const unseen = (card) => !attemptAt(card);
const finished = () =>
  data.cards.filter(resultOf).sort((a, b) => attemptAt(a).turn - attemptAt(b).turn);
const latestOfEachKind = () => [...new Map(finished().map((card) => [card.kind, card])).values()];
const sitting = () => Boolean(state.exam && !state.exam.over);

/** An unseen spare of this problem or of its kind, or else another of the sheet's. */
function another(card) {
  const like = data.cards.filter((other) => other.kind === card.kind && unseen(other));
  const spares = like.filter((other) => other.spare);
  return spares.find((other) => other.number === card.number) ?? spares[0] ?? like[0];
}

/** A missed kind returns after two other problems, and one solved with help after four. */
function upNext(card) {
  const due = (each) => attemptAt(each).turn + (resultOf(each) === "missed" ? 2 : 4);
  const skipped = (each) => data.cards.some((other) =>
    other.kind === each.kind && attemptAt(other) && !resultOf(other) &&
    attemptAt(other).opened >= attemptAt(each).turn);
  const weak = latestOfEachKind()
    .filter((each) => resultOf(each) !== "right" && another(each) && !skipped(each))
    .sort((a, b) => due(a) - due(b));
  const start = cards.get(state.place)?.number ?? card.number;
  const open = [...sheet.slice(start), ...sheet.slice(0, start)]
    .find((each) => each !== card && !resultOf(each));
  if (weak.length && (due(weak[0]) <= lastTurn() || !open)) {
    return { id: another(weak[0]).id, again: true };
  }
  return open && { id: open.id };
}

/** Untried problems, as varied as can be. Spares go first, to leave the sheet fresh. */
function examCards() {
  const counts = {};
  const nth = (key) => (counts[key] = (counts[key] ?? 0) + 1);
  const touched = (part) => part.typed || part.wrong.length || part.result || part.compared;
  const untried = ({ steps, parts }) => !steps && !parts.some(touched);
  const glanced = data.cards.filter((card) => attemptAt(card) && untried(attemptAt(card)));
  return [...data.cards.filter((card) => card.spare), ...sheet]
    .filter(unseen)
    .concat(glanced)
    .map((card) => ({ card, round: nth(card.number), repeat: nth(card.kind) }))
    .sort((a, b) => a.round - b.round || a.repeat - b.repeat)
    .map(({ card }) => card);
}

// ---- Answering.

function settle(attempt) {
  const results = attempt.parts.map((part) => part.result);
  if (attempt.result || !results.every(Boolean)) return;
  attempt.result = ["missed", "helped", "right"].find((result) => results.includes(result));
  attempt.turn = lastTurn() + 1;
}

const lastTurn = () => Math.max(0, ...Object.values(state.attempts).map(({ turn }) => turn ?? 0));

function attemptOn(card, forms) {
  const parts = forms.map(() => ({ typed: "", wrong: [] }));
  return (state.attempts[card.id] ??= { opened: lastTurn(), steps: 0, parts });
}

/** Marks a choice or a number. Points are earned only at the first try, and without a hint. */
function check(form, part, attempt) {
  const { verdict, mistake } = mark(JSON.parse(form.dataset.rule), part.typed);
  if (verdict === "right") {
    part.result = part.wrong.length || attempt.steps ? "helped" : "right";
    part.earned = part.result === "right" ? Number(form.dataset.points) : 0;
  } else if (verdict === "wrong") {
    part.wrong = part.wrong.filter(({ typed }) => typed !== part.typed);
    part.wrong.push({ typed: part.typed, mistake: mistake ?? null });
  }
  return verdict;
}

const compare = (part, { steps }) => Object.assign(part, { compared: true, helped: steps > 0 });

function markOwn(form, part, attempt) {
  const share = (part.ticks?.length ?? 0) / $$("[name=point]", form).length;
  part.earned = total([share * form.dataset.points]);
  part.result = share < 0.5 ? "missed" : share < 1 || part.helped ? "helped" : "right";
  settle(attempt);
}

async function handIn() {
  const papers = await Promise.all(state.exam.ids.map(content));
  if (!sitting()) return;
  Object.assign(state.exam, { over: true, late: Date.now() >= state.exam.ends });
  papers.forEach((paper, index) => {
    const forms = $$(".part", paper);
    const attempt = attemptOn(cards.get(state.exam.ids[index]), forms);
    forms.forEach((form, k) => {
      const part = attempt.parts[k];
      if ($("textarea", form)) compare(part, attempt);
      else if (check(form, part, attempt) !== "right") part.result = "missed";
    });
    attempt.explained = true;
    settle(attempt);
  });
  await go({ view: "exam" });
}

// ---- Screens.

let at;
let repaint = () => {};

function fill(root, values) {
  for (const element of $$("[data-if], [data-text]", root)) {
    const { if: condition, text } = element.dataset;
    if (condition in values) element.hidden = !values[condition];
    if (text in values) element.textContent = values[text];
  }
  return root;
}

const inWords = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("-", " ");
const copy = (name, values = {}) => fill($(`template#${name}`).content.cloneNode(true), values);

function row(name, values, id, result) {
  const element = copy(name, values).firstElementChild;
  for (const button of [element, ...$$("button", element)]) button.dataset.id = id;
  if (result) element.classList.add(result);
  return element;
}

function paintPart(form, part, verdict) {
  const { result, typed, wrong, compared, ticks = [] } = part;
  const tried = result && result !== "missed" ? undefined : wrong.at(-1);
  const complaint = ["blank", "unreadable"].includes(verdict);
  fill(form, {
    open: !result && !sitting(), typing: !result, earned: part.earned,
    marked: "earned" in part, marking: !result || "earned" in part,
    solved: result && result !== "missed", missed: result === "missed",
    wrong: tried && !complaint, tried: tried?.typed, compared, writing: !compared,
    blank: verdict === "blank", unreadable: verdict === "unreadable",
  });
  const key = JSON.parse(form.dataset.rule).answer;
  for (const option of $$(".option", form)) {
    const [radio, why] = [$("input", option), $(".why", option)];
    const refuted = wrong.some((each) => each.typed === radio.value);
    Object.assign(radio, { checked: typed === radio.value, disabled: Boolean(result) });
    option.classList.toggle("missed", refuted);
    option.classList.toggle("right", Boolean(result) && radio.value === key);
    if (why) why.hidden = !refuted && !result;
  }
  for (const why of $$(".verdict .why", form)) why.hidden = why.dataset.mistake !== tried?.mistake;
  $$("[name=point]", form).forEach((box, k) => {
    Object.assign(box, { checked: ticks.includes(k), disabled: Boolean(result) });
  });
  if (!key) Object.assign(form.answer, { value: typed, readOnly: Boolean(result || compared) });
}

function wirePart(form, part, attempt) {
  const written = Boolean($("textarea", form));
  form.oninput = () => {
    part.typed = form.answer.value;
    if (written) part.ticks = $$("[name=point]", form).flatMap((box, k) => (box.checked ? k : []));
    save();
    if (sitting()) repaint();
  };
  // The keys stay when the focus leaves, or a button would move from under the finger on it.
  form.answer.onfocus = () => {
    for (const each of $$(".part")) each.classList.toggle("active", each === form);
  };
  // An exam gives no feedback, but nobody should lose marks to a slip of typing.
  form.onchange = () => {
    if (!sitting() || written) return;
    const { verdict } = mark(JSON.parse(form.dataset.rule), part.typed);
    fill(form, { unreadable: verdict === "unreadable" });
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    if (sitting() || part.result) return;
    let verdict;
    if (!written) verdict = check(form, part, attempt);
    else if (part.compared) markOwn(form, part, attempt);
    else compare(part, attempt);
    settle(attempt);
    save();
    repaint();
    paintPart(form, part, verdict);
    const feedback = $(".option:has(:checked)", form) ?? $(".verdict", form);
    if (part.result) $(".verdict", form).focus();
    else if (written) $(".answer", form).focus();
    else feedback.scrollIntoView({ block: "nearest" });
  };
}

/** Shows one partition on every scale. All of its numbers and lines came with the file. */
function wireTheorem(theorem) {
  function show(partition) {
    for (const element of $$("[data-partition]", theorem)) {
      element.toggleAttribute("hidden", element.dataset.partition !== partition);
    }
    for (const dot of $$("circle", theorem)) {
      dot.classList.toggle("filled", dot.dataset.filled.split(" ").includes(partition));
    }
    for (const plot of $$(".plot", theorem)) {
      const place = $$("g", plot).findIndex((stop) => stop.dataset.partition === partition);
      plot.classList.toggle("without", place < 0);
      if (place >= 0) $("input", plot).value = place;
      $("input", plot).ariaValueText = $(".reading > :not([hidden])", plot).textContent;
    }
  }
  for (const plot of $$(".plot", theorem)) {
    const [slider, picture, stops] = [$("input", plot), $("svg", plot), $$("g", plot)];
    slider.oninput = slider.onclick = () => show(stops[slider.value].dataset.partition);
    picture.onpointerdown = picture.onpointermove = ({ buttons, clientX }) => {
      if (!buttons) return;
      const { x } = new DOMPoint(clientX).matrixTransform(picture.getScreenCTM().inverse());
      const distance = (stop) => abs(stop.dataset.at - x);
      show(stops.reduce((a, b) => (distance(b) < distance(a) ? b : a)).dataset.partition);
    };
  }
  show($$("[data-best]", theorem).at(-1).dataset.partition);
}

/** A finished problem's chip shows how it went last, whichever variant that was. */
function paintChips(nav, card, examined) {
  const latest = new Map(finished().map((each) => [each.number, resultOf(each)]));
  const members = examined ? state.exam.ids.map((id) => cards.get(id)) : sheet;
  members.forEach((each, k) => {
    const answered = attemptAt(each)?.parts.every(({ typed }) => typed.trim());
    const result = resultOf(each) && (examined ? resultOf(each) : latest.get(each.number));
    const status = (sitting() ? answered && "answered" : result) || "fresh";
    const current = examined ? each === card : each.number === card.number;
    const chip = nav.children[k] ?? nav.appendChild(row("chip", { chip: k + 1 }, each.id));
    chip.className = status;
    fill(chip, { right: false, helped: false, missed: false, answered: false, [status]: true });
    if (current) chip.ariaCurrent = "true";
  });
}

const screens = {
  async problem({ id, again, examined }) {
    const card = cards.get(id);
    const screen = document.createElement("div");
    screen.append(copy("problem"));
    $(".card", screen).append(await content(id));
    const [forms, steps, map] = [$$(".part", screen), $$(".step", screen), $(".map", screen)];
    const attempt = attemptOn(card, forms);
    const members = examined ? state.exam.ids : sheet;
    const number = examined ? members.indexOf(id) + 1 : card.number;
    const variant = data.cards.filter((each) => each.number === card.number).indexOf(card) + 1;
    if (!examined) state.current = id;
    if (!examined && !again) state.place = id;
    if (sitting()) state.exam.current = id;
    map.open = members.length <= 20;
    map.classList.toggle("short", map.open);
    map.ontoggle = () => map.open && paintChips($(".chips", map), card, examined);
    $("[data-do=lesson]", screen).dataset.id = card.topic;
    forms.forEach((form, k) => wirePart(form, attempt.parts[k], attempt));
    $$(".theorem", screen).forEach(wireTheorem);
    const paint = () => {
      const { explained, result } = attempt;
      const last = examined ? number === members.length : !upNext(card);
      const blank = (each) => !state.attempts[each]?.parts.every(({ typed }) => typed.trim());
      fill(screen, {
        number, count: members.length, title: card.title, again, examined, practising: !examined,
        sitting: sitting(), studying: !sitting(), reviewing: examined && !sitting(),
        first: number === 1 && !card.spare, variant: card.spare && !examined && variant,
        lesson: !sitting() && data.lessons[card.topic], working: explained || attempt.steps,
        explained, unexplained: !explained && !sitting(), hints: steps.length - 1,
        hint: !result && attempt.steps < steps.length - 1 && attempt.steps + 1,
        previous: examined && number > 1, last, more: !last,
        unanswered: examined && members.filter(blank).length,
      });
      steps.forEach((step, k) => (step.hidden = !explained && k >= attempt.steps));
      forms.forEach((form, k) => paintPart(form, attempt.parts[k]));
      $(".next", screen).classList.toggle("main", Boolean(result || examined));
      if (map.open) paintChips($(".chips", map), card, examined);
    };
    return { screen, paint };
  },

  exam() {
    const sat = state.exam?.ids.map((id) => cards.get(id)) ?? [];
    const earned = (card) => total(attemptAt(card).parts.map((part) => part.earned ?? 0));
    const fresh = examCards();
    const screen = copy("exam", {
      sat: sat.length, unsat: !sat.length, late: state.exam?.late, unmarked: !sat.every(resultOf),
      earned: total(sat.map(earned)), points: total(sat.map((card) => card.points)),
      available: fresh.length, spent: !fresh.length,
    });
    $(".results", screen).append(...sat.map((card, k) => {
      const values = { ...card, number: k + 1, earned: earned(card), unmarked: !resultOf(card) };
      return row("result", values, card.id, resultOf(card));
    }));
    const form = $("form", screen);
    const { questions, minutes } = form.elements;
    const chosen = () => fresh.slice(0, questions.valueAsNumber);
    Object.assign(questions, { max: fresh.length, value: Math.min(10, fresh.length) });
    questions.oninput = () => (minutes.value = total(chosen().map((card) => card.minutes)));
    questions.oninput();
    form.onsubmit = (event) => {
      event.preventDefault();
      const ids = chosen().sort((a, b) => a.number - b.number).map((card) => card.id);
      state.exam = { ids, current: ids[0], ends: Date.now() + minutes.value * 60000 };
      go({ view: "problem", id: ids[0], examined: true });
    };
    return { screen };
  },

  async progress() {
    const done = finished();
    const count = (among, result) => among.filter((card) => resultOf(card) === result).length;
    const slips = new Map();
    const wrongs = data.cards.filter(attemptAt).flatMap((card) =>
      attemptAt(card).parts.flatMap((part, k) => part.wrong.map((each) => ({ ...each, card, k }))));
    for (const slip of wrongs.filter(({ mistake }) => mistake)) {
      slips.set(slip.mistake, { ...slip, times: (slips.get(slip.mistake)?.times ?? 0) + 1 });
    }
    const commonest = [...slips.values()].sort((a, b) => b.times - a.times).slice(0, 5);
    const weak = done.filter((card) => resultOf(card) !== "right");
    weak.push(...wrongs.map(({ card }) => card));
    const screen = copy("progress", {
      tried: done.length, untried: !done.length, right: count(done, "right"),
      mistaken: slips.size, weak: weak.length && command(weak),
    });
    for (const topic of new Set(sheet.map((card) => card.topic))) {
      const among = data.cards.filter((card) => card.topic === topic);
      const [right, helped, missed] = ["right", "helped", "missed"].map((is) => count(among, is));
      const left = among.filter((card) => !card.spare && !resultOf(card)).length;
      const lesson = data.lessons[topic];
      const untaught = !lesson && inWords(topic);
      const line = row("topic", { right, helped, missed, left, lesson, untaught }, topic);
      $$("i", line).forEach((bar, k) => (bar.style.flexGrow = [right, helped, missed, left][k]));
      $(".topics", screen).append(line);
    }
    for (const { card, k, typed, mistake, times } of commonest) {
      const form = $$(".part", await content(card.id))[k];
      const option = $$(".option", form).find((each) => $("input", each).value === typed);
      const why = $$(".why", option ?? form).find((each) => each.dataset.mistake === mistake);
      const line = row("slip", { times, name: inWords(mistake), title: card.title }, card.id);
      $(".feedback", line).append(...(why?.childNodes ?? []));
      $(".slips", screen).append(line);
    }
    // A line must not break at the hyphens of an option.
    for (const code of $$("code", screen)) {
      const words = code.textContent.match(/\S+\s*/g) ?? [];
      code.replaceChildren(...words.map((word) => copy("word", { word })));
    }
    return { screen };
  },

  lessons: () => ({ screen: copy("lessons") }),

  async lesson({ id }) {
    const screen = copy("lesson");
    $("article", screen).append(await content(`lesson ${id}`));
    return { screen };
  },
};

/** The command for a sheet on the kinds of these problems. */
function command(weak) {
  const each = (field) => [...new Set(weak.map((card) => card[field]))];
  const words = ["treedrill practice", ...each("kind").map((kind) => `--type ${kind}`)];
  if (each("difficulty").length === 1) words.push(`--difficulty ${weak[0].difficulty}`);
  if (each("style").includes("free")) words.push("--style free");
  return [...words, data.settings].join(" ").trim();
}

async function show(target) {
  // The history can outlive the file, if another is saved over it.
  if (target.view === "problem" && !cards.has(target.id)) target = { ...target, id: state.current };
  if (sitting() && !(target.examined && state.exam.ids.includes(target.id))) {
    target = { view: "problem", id: state.exam.current, examined: true };
  } else if (target.examined && !state.exam?.ids.includes(target.id)) target = { view: "exam" };
  at = target;
  const { screen, paint = () => {} } = await screens[target.view](target);
  if (at !== target) return;
  repaint = paint;
  repaint();
  // The keyboard can scroll only what it can focus.
  for (const box of $$("table[style], pre", screen)) box.tabIndex = 0;
  $("main").replaceChildren(screen);
  fill($("header"), { studying: !sitting() });
  const tab = target.examined ? "exam" : target.view === "lesson" ? "lessons" : target.view;
  for (const button of $$("header button")) button.ariaCurrent = button.dataset.tab === tab;
  tick();
}

async function go(target, record = "pushState") {
  try {
    if (record) history[record](target, "");
  } catch {
    // Some previews forbid a history; only the Back button is lost.
  }
  await show(target);
  save();
  scrollTo(0, 0);
  if (record === "replaceState") return;
  const heading = $$("main h2").find((each) => each.offsetParent);
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
}

function tick() {
  const timer = $("[role=timer]");
  if (!sitting() || !timer) return;
  const left = Math.max(0, Math.ceil((state.exam.ends - Date.now()) / 1000));
  timer.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  timer.classList.toggle("short", left <= 60);
  if (!left) handIn();
}

function openSteps(change) {
  const attempt = state.attempts[at.id];
  const first = $$(".step")[attempt.steps] ?? $(".step");
  change(attempt);
  settle(attempt);
  save();
  repaint();
  first?.focus();
}

const actions = {
  go: ({ dataset }) => go({ view: dataset.tab }),
  practise: () => go({ view: "problem", id: state.current }),
  pick: ({ dataset }) => go({ view: "problem", id: dataset.id, examined: at.examined }),
  review: ({ dataset }) => go({ view: "problem", id: dataset.id, examined: true }),
  lesson: ({ dataset }) => go({ view: "lesson", id: dataset.id }),
  hint: () => openSteps((attempt) => attempt.steps++),
  reveal: () => openSteps((attempt) => {
    attempt.explained = true;
    $$(".part").forEach((form, k) => {
      const part = attempt.parts[k];
      const written = Boolean($("textarea", form));
      // What was written before the solution was seen can still be marked.
      if (!written || !(part.compared || part.typed.trim())) part.result ??= "missed";
      if (written && !part.compared) compare(part, attempt);
    });
  }),
  another() {
    const card = another(cards.get(at.id));
    if (card) return go({ view: "problem", id: card.id });
    $(".spent").hidden = false;
    $(".spent").scrollIntoView({ block: "nearest" });
  },
  step({ dataset }) {
    const id = state.exam.ids[state.exam.ids.indexOf(at.id) + Number(dataset.by)];
    if (id) go({ ...at, id });
    else if (sitting()) actions.confirm();
    else go({ view: "exam" });
  },
  next() {
    if (at.examined) return actions.step({ dataset: { by: 1 } });
    const target = upNext(cards.get(at.id));
    return go(target ? { view: "problem", ...target } : { view: "progress" });
  },
  key(button) {
    const input = button.form.answer;
    input.setRangeText(button.textContent, input.selectionStart, input.selectionEnd, "end");
    input.focus();
    button.form.oninput();
  },
  confirm() {
    const box = $(".confirm");
    box.hidden = !box.hidden;
    $("[data-do=confirm]", box.hidden ? document : box).focus();
  },
  handIn,
  clear() {
    state = afresh();
    go({ view: "progress" });
  },
  print: () => print(),
};

/** The sheet of the PDF. A long one is packed whole, since its readable copy is set plainly. */
function preparePrint() {
  const sections = Array.from({ length: data.sections }, (_, k) => contents[`print ${k}`]);
  const whole = sections.length && sections.every(Boolean);
  $("#printed").innerHTML ||= whole ? sections.join("") : $("#sheet").textContent;
}

async function start() {
  load();
  document.documentElement.classList.add("app");
  $("#app").hidden = false;
  document.write('<div id="printed"></div><noscript id="sheet">');
  $("#app").onclick = ({ target }) => {
    const button = target.closest("[data-do]");
    if (button) actions[button.dataset.do](button);
  };
  // A key leaves the focus in its field, or a phone would put its keyboard away.
  $("#app").onmousedown = ({ target }) => !target.matches("[data-do=key]");
  addEventListener("popstate", (event) => event.state && go(event.state, null));
  addEventListener("storage", ({ key }) => key === KEY && (load(), show(at)));
  addEventListener("beforeprint", preparePrint);
  matchMedia("print").addEventListener("change", preparePrint);
  setInterval(tick, 500);
  await go(history.state ?? { view: "problem", id: state.current }, "replaceState");
  // Printing cannot wait for anything.
  document.fonts.forEach((font) => font.load());
  for (let batch = 0; data.sections && batch < data.batches.length; batch++) await unpack(batch);
}

// An older browser keeps the readable sheet.
if (window.DecompressionStream && window.MathMLElement) start();
