// A pasted table, and its worked tree.
import { $, copy, fill, fragment } from "../practice/script/elements.js";
import { makeScrollable, screens } from "../practice/script/navigation.js";
import { course } from "./catalog.js";
import { ask, awaited } from "./engine.js";

let solveScreen;

async function solveTable(screen, form) {
  const { depth, multiway, prune, ...texts } = Object.fromEntries(new FormData(form));
  const request = { job: "solve", quiz: course().name, ...texts };
  Object.assign(request, { depth: Number(depth), multiway: Boolean(multiway), prune: Boolean(prune) });
  $(".main", form).disabled = true;
  const { html = "", error = "", choices = {} } = (await awaited(ask(request))) ?? {};
  $(".main", form).disabled = false;
  fill(screen, { made: html, refused: error });
  $(".paper", screen).replaceChildren(fragment(html));
  makeScrollable(screen);
  $(".settle", screen).replaceChildren(...Object.entries(choices).map(([aim, fields]) =>
    Object.assign(document.createElement("button"), {
      textContent: aim.replace(/^If it/, "It"),
      onclick() {
        for (const [name, value] of Object.entries(fields)) form[name].value = value;
        $("details", form).open = true;
        solveTable(screen, form);
      },
    })));
  $(".outcome", screen).scrollIntoView({ block: html ? "start" : "nearest" });
}

/** The screen lasts, so that a table is still there after a look at a lesson. */
screens.solve = () => {
  if (!solveScreen) {
    solveScreen = document.createElement("div");
    solveScreen.append(copy("solve", { made: false, refused: "" }));
    const form = $("form", solveScreen);
    form.onsubmit = (event) => {
      event.preventDefault();
      solveTable(solveScreen, form);
    };
    $(".example", form).onclick = () => {
      form.reset();
      form.table.value = form.table.placeholder;
      solveTable(solveScreen, form);
    };
  }
  return { screen: fill(solveScreen, { course: course().title }) };
};
