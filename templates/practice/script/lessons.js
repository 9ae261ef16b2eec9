// The lessons, and the ways from one to a problem.
import { $, $$, copy, fill, fragment, row } from "./elements.js";
import { actions, at, go, goWhenReady, screens } from "./navigation.js";
import { supply } from "./supply.js";

screens.lessons = () => {
  const screen = copy("lessons");
  $(".rows", screen).append(...Object.entries(supply.lessons).map(([topic, title]) =>
    row("taught", { title, uncovered: !supply.covers(topic) }, topic)));
  return { screen };
};

/** `from` is the problem's screen, if the lesson was opened from one. */
screens.lesson = async ({ id, from }) => {
  const html = await supply.lesson(id);
  const covered = supply.covers(id);
  const screen = copy("lesson", { from, examined: from?.examined, practicing: !from?.examined });
  fill(screen, { offered: covered && !from, uncovered: !covered, gone: !html });
  $("article", screen).append(fragment(html ?? ""));
  for (const button of $$("[data-do=topic]", screen)) button.dataset.id = id;
  return { screen };
};

Object.assign(actions, {
  lesson: ({ dataset }) => go({ view: "lesson", id: dataset.id, from: at.view === "problem" ? at : null }),
  back: () => go(at.from),
  topic: ({ dataset }) => goWhenReady(supply.onTopic(dataset.id)),
});
