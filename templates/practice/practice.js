// Starts the single file. practice/scripts.py joins this and all that it imports into one script.
import { $ } from "./script/elements.js";
import "./script/lessons.js";
import { go, isSupported, start } from "./script/navigation.js";
import { contents, data, unpack } from "./script/packed.js";
import "./script/problem.js";
import "./script/summary.js";
import { supply } from "./script/supply.js";

/** The sheet of the PDF. A long one is packed whole, since its readable copy is set plainly. */
function preparePrint() {
  const sections = Array.from({ length: data.sections }, (_, k) => contents[`print ${k}`]);
  const whole = sections.length && sections.every(Boolean);
  $("#printed").innerHTML ||= whole ? sections.join("") : $("#sheet").textContent;
}

async function startFile() {
  start();
  document.write('<div id="printed"></div><noscript id="sheet">');
  addEventListener("beforeprint", preparePrint);
  matchMedia("print").addEventListener("change", preparePrint);
  await go(history.state ?? supply.home(), "replaceState");
  // Printing cannot wait for anything.
  document.fonts.forEach((font) => font.load());
  for (let batch = 0; data.sections && batch < data.batches.length; batch++) await unpack(batch);
}

// An older browser keeps the readable sheet.
if (isSupported()) startFile();
