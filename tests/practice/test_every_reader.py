"""Small screens, screen readers, slow phones, no script, and paper."""

from io import BytesIO

import pytest
from pypdf import PdfReader

from tests.practice.student import key, mistaken

WIDTH = "document.documentElement.scrollWidth"


def findings(student, axe):
    if not student.page.evaluate("'axe' in window"):
        student.page.evaluate(axe)
    report = student.page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })")
    serious = [v for v in report["violations"] if v["impact"] in ("serious", "critical")]
    return [(v["id"], node["html"]) for v in serious for node in v["nodes"]]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_no_screen_has_a_serious_finding_or_scrolls_sideways(visit, small, axe, scheme):
    student = visit(small, color_scheme=scheme)

    def inspect():
        assert findings(student, axe) == []
        assert student.page.evaluate(WIDTH) == 360

    (choice,) = small.problems[0]["parts"]
    student.answer(mistaken(choice)[0])
    student.answer(key(choice))
    inspect()
    student.turn_to(3)
    student.answer("987")
    student.answer(key(small.problems[2]["parts"][1]), 1)
    student.press("Compare with the model answer")
    student.press("Show the solution")
    inspect()
    for name in ("Progress", "Lessons", "Transforming a variable", "Mock exam", "Start the exam"):
        student.go(name)
        inspect()
    student.press("Hand in")
    inspect()
    student.go("Yes, hand in")
    inspect()


def test_every_type_and_lesson_fits_a_phone_and_takes_its_key(visit, every_type):
    """One call drives them all, since a round trip for each click would take a minute."""
    script = """async (keys) => {
      const faults = [];
      const fits = (name) => document.documentElement.scrollWidth > 360 && faults.push(name);
      for (const [k, card] of sheet.entries()) {
        await go({ view: "problem", id: card.id });
        $$(".part").forEach((form, part) => {
          if (keys[k][part] === null) return;
          form.answer.value = keys[k][part];
          form.oninput();
          form.requestSubmit();
          if ($(".good", form).hidden) faults.push(`${card.kind} refuses its key`);
        });
        $("[data-do=reveal]").click();
        await document.fonts.ready;
        fits(`${card.kind}, ${card.style}`);
        const cut = (box) => box.scrollWidth > box.clientWidth;
        if ($$("pre").some(cut)) faults.push(`${card.kind} hides the end of a printout`);
        const scale = ({ a, b }) => Math.hypot(a, b);
        const small = (text) =>
          scale(text.getScreenCTM()) * parseFloat(getComputedStyle(text).fontSize);
        const least = Math.min(...$$("figure text").map(small));
        if (least < 10) faults.push(`${card.kind} has figure text of ${least} pixels`);
      }
      for (const id in data.lessons) await go({ view: "lesson", id }), fits(`lesson ${id}`);
      return faults;
    }"""
    keys = [
        [None if part["kind"] == "text" else key(part) for part in problem["parts"]]
        for problem in every_type.problems
    ]
    assert visit(every_type).page.evaluate(script, keys) == []


@pytest.mark.parametrize(
    "options", [{"java_script_enabled": False}, {"before": "delete window.DecompressionStream"}]
)
def test_the_sheet_can_be_read_without_the_script(visit, small, options):
    student = visit(small, **options)
    assert student.count(".question") == student.count(".solution") == 5
    assert student.text("body").startswith("This view cannot mark your answers")
    assert student.count("math") > 20 and student.count("button") == 0
    assert student.page.evaluate(WIDTH) == 360


def printed(student):
    pages = PdfReader(BytesIO(student.page.pdf(prefer_css_page_size=True))).pages
    return [page.extract_text() for page in pages]


def test_it_prints_the_same_sheet_whatever_is_on_the_screen(visit, small):
    student = visit(small, color_scheme="dark")
    student.press("Show the solution")
    pages = printed(student)
    assert "cannot mark" not in "".join(pages) + student.text("body")
    assert pages == printed(visit(small, java_script_enabled=False))
    start = next(k for k, text in enumerate(pages) if "Solutions" in text)
    assert "Problem 5" in "".join(pages[:start]) and "Answer." not in "".join(pages[:start])


@pytest.mark.slow
def test_a_long_sheet_is_quick_on_a_slow_phone_and_prints_in_full(visit, long):
    student = visit(long)
    tools = student.page.context.new_cdp_session(student.page)
    tools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    # The thread's own CPU time, which a busy machine does not lengthen.
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy():
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    student.page.evaluate("Promise.all(data.batches.map((_, k) => unpack(k))).then(() => 0)")
    assert student.page.evaluate("document.querySelectorAll('*').length") < 3000
    for action in ("reveal", "next", "another"):
        before = busy()
        student.page.evaluate(
            """async (action) => {
              await actions[action]();
              await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
            }""",
            action,
        )
        assert busy() - before < 0.5, action
    tools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    student.page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert student.page.locator("#printed .solution").count() == 300
    assert student.page.locator("#printed .solution math").count() > 300
