// The single file's Progress screen: how its sheet has gone.
import { attemptAt, finished, resultOf } from "./attempts.js";
import { $, $$, copy, row, topicName } from "./elements.js";
import { listMistakes } from "./mistakes.js";
import { screens } from "./navigation.js";
import { data, sheet } from "./packed.js";

/** The command for a sheet on the kinds of these problems. */
function command(weak) {
  const each = (field) => [...new Set(weak.map((card) => card[field]))];
  const words = ["treedrill practice", ...each("kind").map((kind) => `--type ${kind}`)];
  if (each("difficulty").length === 1) words.push(`--difficulty ${weak[0].difficulty}`);
  if (each("style").includes("free")) words.push("--style free");
  return [...words, data.settings].join(" ").trim();
}

const withResult = (among, result) => among.filter((card) => resultOf(card) === result).length;

function topicRow(topic) {
  const among = data.cards.filter((card) => card.topic === topic);
  const [right, helped, missed] = ["right", "helped", "missed"].map((is) => withResult(among, is));
  const left = among.filter((card) => !card.spare && !resultOf(card)).length;
  const lesson = data.lessons[topic];
  const line = row("topic", { right, helped, missed, left, lesson, untaught: !lesson && topicName(topic) }, topic);
  $$("i", line).forEach((bar, k) => (bar.style.flexGrow = [right, helped, missed, left][k]));
  return line;
}

screens.progress = async () => {
  const done = finished();
  const slipped = data.cards.filter((card) => attemptAt(card)?.parts.some((part) => part.wrong.length));
  const weak = [...done.filter((card) => resultOf(card) !== "right"), ...slipped].filter((card) => !card.kind.startsWith("own:"));
  const screen = copy("progress", {
    tried: done.length, untried: !done.length, right: withResult(done, "right"),
    weak: weak.length && command(weak),
  });
  $(".topics", screen).append(...[...new Set(sheet.map((card) => card.topic))].map(topicRow));
  await listMistakes($(".mistaken", screen));
  // A line must not break at the hyphens of an option.
  for (const code of $$(".command code", screen)) {
    const words = code.textContent.match(/\S+\s*/g) ?? [];
    code.replaceChildren(...words.map((word) => copy("word", { word })));
  }
  return { screen };
};
