// The movable threshold that ends the solution of a problem on splits.
import { $, $$ } from "./elements.js";

/** Shows one partition on every scale. All of its numbers and lines came with the file. */
export function wireTheorem(theorem) {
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
      $("input", plot).setAttribute("aria-valuetext", $(".reading > :not([hidden])", plot).textContent);
    }
  }
  for (const plot of $$(".plot", theorem)) {
    const [slider, picture, stops] = [$("input", plot), $("svg", plot), $$("g", plot)];
    slider.oninput = slider.onclick = () => show(stops[slider.value].dataset.partition);
    picture.onclick = ({ clientX }) => {
      const { x } = new DOMPoint(clientX).matrixTransform(picture.getScreenCTM().inverse());
      const distance = (stop) => Math.abs(stop.dataset.at - x);
      show(stops.reduce((a, b) => (distance(b) < distance(a) ? b : a)).dataset.partition);
    };
    // A finger that lands here may be scrolling, so only a mouse drags.
    picture.onpointermove = (event) => {
      if (event.buttons && event.pointerType === "mouse") picture.onclick(event);
    };
  }
  show($$("[data-best]", theorem).at(-1).dataset.partition);
}
