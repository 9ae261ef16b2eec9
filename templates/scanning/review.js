/* global URL */
"use strict";

const DOUBT = "??";
const NUMBER = /^-?(\d+\.?\d*|\.\d+)(\/(?=[0.]*[1-9])(\d+\.?\d*|\.\d+))?%?$/;
const data = JSON.parse(document.getElementById("data").textContent);
const [columns, ...scanned] = data.table;
const [STUDENT, ID, CODE, KEY] = ["student", "id", "code", "scan"].map((name) => columns.indexOf(name));
const cards = [...document.querySelectorAll(".doubt")];
const saveButton = document.getElementById("save");
const blanks = cards.filter((card) => "blank" in card.dataset);
const blanksButton = document.querySelector("#blanks button");
const inputOf = (card) => card.querySelector("input");
// What has been settled: for each card, its row's new cells by column.
const settled = new Map();
let unsaved = false;

const plain = (text) => text.toLowerCase().replace(/^0+(?=\d)/, "");

function person(typed) {
  const known = data.students.find((student) => student.some((sign) => plain(sign) === plain(typed)));
  const [name, id] = known ?? [typed, /\d/.test(typed) ? typed : ""];
  return { [STUDENT]: name, [ID]: id };
}

// The cells that a typed text stands for, or null if it is no answer of the card's kind.
function meaning(card, text) {
  const { kind, part, letters, points } = card.dataset;
  const typed = text.trim().replace("−", "-");
  if (kind === "id") return /[\p{L}\d]/u.test(typed) && !typed.includes(DOUBT) ? person(typed) : null;
  const cell = (value) => ({ [columns.indexOf(part)]: value });
  if (typed === "-") return cell("");
  if (kind === "number") return NUMBER.test(typed) ? cell(typed) : null;
  if (kind === "points") return /^\d*\.?\d+$/.test(typed) && +typed <= +points ? cell(typed) : null;
  const chosen = [...new Set(typed.toUpperCase().replace(/[ ,]/g, ""))].sort();
  return chosen.length && chosen.every((letter) => letters.includes(letter)) ? cell(chosen.join("")) : null;
}

// The rows with what has been settled. Pages of one sheet join once it is known whose they are.
function corrected() {
  const rows = scanned.map((row) => [...row]);
  for (const [card, cells] of settled) Object.assign(rows[card.dataset.row], cells);
  const unread = new Set(
    cards
      .filter((card) => "unread" in card.dataset && !settled.has(card))
      .map((card) => `${card.dataset.row} ${columns.indexOf(card.dataset.part)}`),
  );
  const firsts = new Map();
  const homes = rows.map((row, at) => {
    if (row[ID] === DOUBT) return row;
    const who = JSON.stringify([row[CODE], plain(row[ID] || row[STUDENT])]);
    if (!firsts.has(who)) firsts.set(who, at);
    const first = firsts.get(who);
    const home = rows[first];
    const differing = [...row.keys()].filter(
      (column) => ![STUDENT, ID, KEY].includes(column) && !unread.has(`${at} ${column}`) && row[column] !== home[column],
    );
    if (first === at || differing.some((column) => !unread.has(`${first} ${column}`))) return row;
    for (const column of row.keys()) {
      if (!unread.has(`${at} ${column}`) && unread.delete(`${first} ${column}`)) home[column] = row[column];
    }
    home[KEY] += ` ${row[KEY]}`;
    return home;
  });
  return { rows: [...new Set(homes)], homes };
}

function show() {
  const { rows, homes } = corrected();
  for (const card of cards) {
    const { row, part } = card.dataset;
    const elsewhere = homes[row][columns.indexOf(part)] !== DOUBT;
    card.hidden = "unread" in card.dataset && !settled.has(card) && elsewhere;
    card.classList.toggle("settled", settled.has(card));
  }
  if (blanksButton) {
    const open = blanks.filter((card) => !settled.has(card)).length;
    blanksButton.textContent = open ? `Take ${open === 1 ? "this one" : `these ${open}`} as blank (Enter)` : "Undo";
  }
  const shown = cards.filter((card) => !card.hidden).length;
  const left = rows.some((row) => row.includes(DOUBT));
  const progress = `${settled.size} of ${shown} settled${unsaved ? ", not saved" : ""}`;
  document.getElementById("progress").textContent = shown || left ? progress : "No mark is in doubt";
}

function stored(card, text) {
  // Some browsers give a local file no storage.
  try {
    const key = `treedrill-review-${card.dataset.key}`;
    if (text !== undefined) localStorage.setItem(key, text);
    return localStorage.getItem(key) ?? "";
  } catch {
    return "";
  }
}

function settle(card) {
  const cells = meaning(card, inputOf(card).value);
  if (cells) settled.set(card, cells);
  else settled.delete(card);
  return Boolean(cells);
}

function goTo(card) {
  if (!card) return saveButton.focus();
  inputOf(card).focus({ preventScroll: true });
  inputOf(card).select();
  card.scrollIntoView({ block: "center" });
}

// The blanks are met first as a whole.
function moveOn(from) {
  const next = nextOpen(from);
  if (!blanks.includes(next) || blanks.includes(from)) return goTo(next);
  blanksButton.focus({ preventScroll: true });
  blanksButton.scrollIntoView({ block: "center" });
}

function entered(card) {
  stored(card, inputOf(card).value);
  settle(card);
  unsaved = true;
}

function nextOpen(from) {
  const at = cards.indexOf(from) + 1;
  return [...cards.slice(at), ...cards.slice(0, at)].find((card) => !card.hidden && !settled.has(card));
}

// A spreadsheet would run =SUM(A1), and make a date of 1/3.
function csvCell(cell) {
  const inert = /^\s*[-=+@]|^\d+\/\d+$/.test(cell) ? `'${cell}` : cell;
  return /[",\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

function save() {
  const text = [columns, ...corrected().rows].map((row) => `${row.map(csvCell).join(",")}\r\n`).join("");
  const link = document.createElement("a");
  // Excel reads a file as UTF-8 only if it begins with this mark.
  const mark = /\P{ASCII}/u.test(text) ? "\ufeff" : "";
  link.href = URL.createObjectURL(new Blob([mark, text], { type: "text/csv" }));
  link.download = data.file;
  link.click();
  unsaved = false;
  show();
}

for (const card of cards) {
  const input = inputOf(card);
  const fault = card.querySelector(".fault");
  input.value = stored(card);
  if (settle(card)) unsaved = true;
  input.addEventListener("input", () => {
    entered(card);
    fault.textContent = "";
    show();
    if (settled.has(card) && card.dataset.kind === "choice" && input.value.length === 1) moveOn(card);
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    // While a name is being typed, the arrows belong to the list of names.
    if (step && !(input.list?.options.length && input.selectionStart > 0)) {
      event.preventDefault();
      const shown = cards.filter((other) => !other.hidden);
      goTo(shown[Math.max(0, shown.indexOf(card) + step)]);
    } else if (event.key === "Enter") {
      event.preventDefault();
      if (settled.has(card)) moveOn(card);
      else fault.textContent = input.value ? "That is not what this question takes." : "Type the answer, or - for none.";
    }
  });
}

saveButton.addEventListener("click", save);
blanksButton?.addEventListener("click", () => {
  const [from, to] = blanks.every((card) => settled.has(card)) ? ["-", ""] : ["", "-"];
  for (const card of blanks.filter((one) => inputOf(one).value.trim() === from)) {
    inputOf(card).value = to;
    entered(card);
  }
  show();
  if (to) goTo(nextOpen(blanks[0]));
});
for (const [button, above, below] of [
  [saveButton, () => cards.findLast((card) => !card.hidden), () => undefined],
  [blanksButton, () => cards[cards.indexOf(blanks[0]) - 1] ?? blanks[0], () => blanks[0]],
]) {
  button?.addEventListener("keydown", (event) => {
    const card = { ArrowUp: above, ArrowDown: below }[event.key]?.();
    if (!card) return;
    event.preventDefault();
    goTo(card);
  });
}
addEventListener("keydown", (event) => {
  if ((event.ctrlKey || event.metaKey) && event.key === "s") {
    event.preventDefault();
    save();
  }
});
addEventListener("beforeunload", (event) => {
  if (unsaved) event.preventDefault();
});
show();
if (nextOpen()) (blanks.includes(nextOpen()) ? blanksButton : inputOf(nextOpen())).focus();
