// The design, for Typst. page.css is the same design for browsers and WeasyPrint.
// An element `<tag class="name">` calls `tag-name`, and one with no class calls `tag-plain`.

#let gap = 0.82em
#let hairline = 0.5pt
#let grey = luma(68)
#let margins = (top: 22mm, x: 25mm, bottom: 24mm)

#let sheet(title: "", footer: "", paper: "letter", large: false, body) = {
  set document(title: title, date: none)
  set text(
    font: "STIX Two Text", size: if large { 16pt } else { 11pt }, lang: "en",
    top-edge: 0.76em, bottom-edge: -0.24em, hyphenate: false, overhang: false,
  )
  set par(leading: 0.36em, spacing: gap, linebreaks: "simple")
  set block(spacing: gap)
  set page(
    paper: if paper == "a4" { "a4" } else { "us-letter" },
    margin: margins,
    footer-descent: 10mm,
    footer: text(size: if large { 12pt } else { 9pt }, fill: grey, context {
      footer + h(2em) + h(1fr) + ("Page", str(here().page()), "of", str(counter(page).final().first())).join("\u{a0}")
    }),
  )
  show math.equation: set text(font: ("STIX Two Math", "STIX Two Text"))
  // Undoes Typst's own sizes of headings.
  show heading.where(level: 1): set text(size: 1em / 1.4)
  show heading.where(level: 2): set text(size: 1em / 1.2)
  show heading: set block(spacing: 0pt)
  body
}

// Keeps a block on one page if a page can hold it: a sticky block that would break moves whole,
// unless it already starts a page. The empty block ends the stickiness.
#let together(above: gap, below: gap, ..frame, body) = {
  block(sticky: true, width: 100%, above: above, below: 0pt, ..frame, body)
  block(above: 0pt, below: below, height: 0pt, place(metadata(none)))
}

#let with-next(body) = block(sticky: true, width: 100%, body)

// Text

#let p-plain(body) = par(body)
#let em-plain(body) = emph(body)
#let strong-plain(body) = strong(body)
#let br-plain(body) = linebreak()
#let code-plain(body) = text(font: ("Inconsolata", "STIX Two Text"), body)
#let pre-plain(ems: 0, shrink: 1, source) = together(fill: luma(242), inset: 0.65em, {
  set par(leading: 0.25em)
  text(size: 0.94em * shrink, code-plain(source.replace(" ", "\u{a0}")))
})
#let section-plain(body) = body
#let section-new-page(body) = pagebreak(weak: true) + body

#let titled(level, size, above, below, body, ..frame) = block(
  sticky: true, breakable: false, width: 100%, above: above, below: below, ..frame,
  heading(level: level, bookmarked: level < 3, text(size: size, body)),
)
#let h1-plain(level, body) = titled(level, 1.8em, 1.6em, 0.9em, body)
#let h2-plain(level, body) = titled(level, 1.15em, 1.8em, gap, body)
#let h3-plain(level, body) = titled(level, 1em, 1.3em, 0.6em, body)

#let ul-plain(..items) = list(indent: 0.9em, body-indent: 0.65em, spacing: 0.6em, ..items)
#let ol-plain(type: "1", ..items) = enum(numbering: type + ".", indent: 0.5em, spacing: 0.6em, ..items)

// Formulas come in pieces, between which a line may break.

#let pieces(parts, set-piece) = for (place, (spaced, alt, equation)) in parts.pos().enumerate() {
  if place > 0 { if spaced { " " } else { sym.zws } }
  box(math.equation(alt: alt, set-piece(equation.body)))
}
#let formula(..parts) = pieces(parts, body => body)
#let display-formula(..parts) = block(width: 100%, spacing: 0.9em, {
  set align(center)
  set par(leading: 0.6em)
  show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")
  pieces(parts, math.display)
})

// Figures and tables

#let svg-figure(ems: 10, alt, source) = layout(room => image(
  bytes(source), format: "svg", alt: alt, width: calc.min(room.width, (ems * 1em).to-absolute()),
))
#let figure-plain(body) = block(width: 100%, breakable: false, spacing: 1em, align(center, body))
#let figcaption-plain(body) = block(above: 0.5em, text(size: 0.9em, body))

#let band = (fill: luma(242))
#let cell(best: false, flush: false, ..options, body) = table.cell(
  ..options,
  ..if flush { (align: left, inset: (left: 0.6em)) },
  ..if best { (fill: luma(230)) },
  if best { text(weight: "bold", body) } else { body },
)

// In a table that `fits`, every cell is one line, and the columns' widths include the padding.
#let table-plain(ems: 0, shrink: 1, long: false, fits: false, columns, headed-rows, head, cells) = {
  let frame = if long { block.with(width: 100%) } else { together }
  frame(above: 1em, below: 1em, align(center, context {
    let padding = if text.size < 11pt { 0.2em } else { 0.33em }
    set text(size: 1em * shrink)
    set par(leading: 0.25em)
    table(
      columns: columns, stroke: none, align: center + horizon,
      ..if fits { (rows: 1em + 2 * padding, inset: 0pt) } else { (inset: (x: 0.6em, y: padding)) },
      table.hline(stroke: 0.9pt),
      ..if head != () { (table.header(..head, table.hline(stroke: hairline)),) },
      ..if head == () and headed-rows and columns != 1 { (table.vline(x: 1, stroke: hairline),) },
      ..cells,
      table.hline(stroke: 0.9pt),
    )
  }))
}
#let table-long = table-plain.with(long: true)

// Papers and solutions

#let div-masthead(body) = block(
  width: 100%, sticky: true, below: 1.1em, inset: (bottom: 0.55em), stroke: (bottom: 1.4pt), body,
)
#let p-course(body) = block(width: 100%, body) + v(0.6em, weak: true)
#let span-aside(body) = h(1fr) + box(text(weight: "regular", size: 0.92em, body))
#let span-title(body) = text(weight: "regular", body)
#let span-points(body) = text(size: 0.92em, fill: grey, body)
#let span-label(body) = box(width: 0pt, move(dx: -3.3em, box(width: 3em, body)))
#let div-name-line(body) = block(above: 1.9em, below: 1.2em, inset: (left: 3em), block(
  width: 100%, inset: (left: 0.3em, bottom: 0.2em), stroke: (bottom: hairline), body,
))
#let div-note(body) = block(
  spacing: 1.1em, inset: (left: 0.9em, y: 0.15em), stroke: (left: 2pt + luma(170)),
  text(size: 0.92em, body),
)

// Text of 11 points becomes 10. Large print, and what is already small, stay as they are.
#let smaller(body) = context { set text(size: 0.92em) if text.size == 11pt; body }
#let div-logo(body) = block(below: 0.8em, body)
#let div-large(body) = body
#let div-kept(body) = together(body)
#let div-with-next(body) = block(sticky: true, width: 100%, spacing: 1em, body)
#let div-opening(body) = block(sticky: true, width: 100%, above: 1.4em, body)
#let div-section(body) = block(sticky: true, width: 100%, above: 1.9em, body)
#let h2-section(level, body) = titled(level, 1.35em, 1.7em, gap, body)
#let section-compact(body) = {
  set page(margin: (top: 13mm, x: 16mm, bottom: 17mm), footer-descent: 5mm)
  set par(spacing: 0.62em, leading: 0.28em)
  set block(spacing: 0.62em)
  smaller(body)
}

#let part-gap = 0.95em
// A room has its least height, and then a mark with its share of what its page has to spare.
// Only the page's own flow knows how much that is, so a question hands its marks up to it.
#let share(lines, gives-way: false, slack: 0em) = metadata((lines: lines, gives-way: gives-way, slack: slack))
// The gap under its prompt is part of a room. Its slack is given up to keep a question on one page.
#let div-room(lines: 0, more: 0em, body) = {
  let slack = 1.7em * calc.max(lines - 1, 0) / 3
  block(height: 1.7em * calc.max(lines, 0.5) - gap + more - slack, spacing: 0pt, breakable: false)
  share(lines, slack: slack)
}
// This one holds its answer line's height too, so that no page can end between the two.
#let div-room-lined = div-room.with(more: 1.95em)
#let div-room-rough(lines: 0, body) = share(lines, gives-way: true)
#let is-share(item) = item.func() == metadata and type(item.value) == dictionary

// Pairs of what stands before a mark and that mark. What follows the last has `none`.
#let cut-at-shares(body) = {
  let (runs, run) = ((), ())
  for item in if body.has("children") { body.children } else { (body,) } {
    if is-share(item) { runs.push((run.join(), item)); run = () } else { run.push(item) }
  }
  if run != () { runs.push((run.join(), none)) }
  runs
}

// Each block sticks to the next, so the question moves whole. If it cannot stay `whole`, a page may
// end where a part does, except before the last part, which would stand alone.
#let flowed(runs, slack: 1, whole: true) = {
  let is-answer-line(mark) = mark != none and mark.value.lines == none
  let starts = range(1, runs.len()).filter(place => not is-answer-line(runs.at(place).last()))
  for (place, (run, mark)) in runs.enumerate() {
    let last = place + 1 == runs.len()
    let may-end = not whole and place + 1 in starts and place + 1 != starts.last()
    block(sticky: not may-end, width: 100%, above: if place == 0 { 1.7em } else { 0pt }, below: 0pt, run)
    // Nothing sticks to a stem that starts a page, so the first part's slack could fall on the next.
    if mark != none and mark.value.slack != 0em and (whole or place > 0) {
      block(sticky: true, height: slack * mark.value.slack, spacing: 0pt, breakable: false, std.place(metadata(none)))
    }
    if last { block(spacing: 0pt, height: 0pt, std.place(metadata(none))) }
    if is-answer-line(mark) {
      if not last { v(part-gap, weak: true) }
    } else if mark != none {
      // Rough working is space, not a block, so it never starts a page of its own.
      if mark.value.gives-way { v(1.7em * mark.value.lines) }
      v(mark.value.lines * 1fr)
    }
  }
}

#let section-question(body) = {
  let runs = cut-at-shares(body)
  // Measuring takes time, and a question of one part has nowhere to break.
  if runs.len() < 3 { return flowed(runs) }
  context {
    let slack = runs.map(((_, mark)) => if mark == none { 0em } else { mark.value.slack }).sum().to-absolute()
    let least = measure(flowed(runs, slack: 0), width: page.width - 2 * margins.x).height
    let spare = page.height - margins.top - margins.bottom - hairline - least
    if spare < 0pt { flowed(runs, whole: false) } else if spare < slack { flowed(runs, slack: spare / slack) } else { flowed(runs) }
  }
}
#let section-question-tight(body) = body

// A table of scores fills a page that no question shares.
#let div-cover(body) = context {
  // With nothing placed, `here` would move to the page of whatever comes next.
  place(metadata(none))
  let questions = query(selector(<question>).after(here()))
  if questions != () and questions.first().location().page() > here().page() {
    let table = box(width: page.width - 2 * margins.x, body)
    if here().position().y + measure(table).height + 3em.to-absolute() < page.height - margins.bottom {
      place(dy: 3em, table)
    }
  }
}
#let h2-problem(level, body) = titled(
  level, 1.15em, 1.7em, gap, body + [#metadata(none)<question>], stroke: (top: hairline), inset: (top: 0.65em),
)
#let div-key(body) = together(above: 1.6em, { show align: it => it.body; body })

#let hanging(indent, label, body) = block(
  width: 100%, inset: (left: indent), place(dx: -indent, label) + body,
)
#let ol-parts(type: "1", frame: together, ..items) = for (label, body) in items.pos() {
  for (place, (run, mark)) in cut-at-shares(body).enumerate() {
    frame(above: if place == 0 { part-gap } else { 0pt }, hanging(2em, if place == 0 { label }, run))
    mark
  }
}
// In a block of their own, they stay whole even below a stem that sticks to them from a page's top.
#let ol-choices(type: "1", columns: 1, ..items) = block(width: 100%, together(grid(
  columns: (2em, 1fr) * columns, row-gutter: 0.66em, ..items.pos().flatten(),
)))
// A rule over a letter and its figure shows that they belong together.
#let ol-choices-pictures(type: "1", columns: 1, frame: together, ..items) = frame(grid(
  columns: (1fr,) * columns, column-gutter: 1.4em, row-gutter: 0.8em, ..items.pos().map(((label, body)) => block(
    width: 100%, breakable: false, stroke: (top: hairline + luma(136)), inset: (top: 0.5em),
    { show align: it => it.body; hanging(1.5em, label, body) },
  )),
))
// A page may end between the rows of a tall grid, which would else leave its stem behind.
#let ol-parts-loose = ol-parts.with(frame: block.with(width: 100%))
#let ol-choices-pictures-loose = ol-choices-pictures.with(frame: block.with(width: 100%))
#let span-blank(body) = h(1fr) + sym.wj + box(width: 7em, height: 0.7em, stroke: (bottom: hairline))
#let div-answer-line(body) = align(right, block(
  width: 13em, inset: (bottom: 0.2em), stroke: (bottom: hairline), align(left, text(size: 0.92em, body)),
))
// The mark parts it from the next prompt. A block that broke between the two would leave that
// prompt alone on a page, since all that sticks together after it moves on.
#let div-answer-line-in-room(body) = {
  block(width: 100%, height: 0pt, place(bottom + right, div-answer-line(body)))
  share(none)
}
#let table-answer-grid(across: 1, boxes: 1, columns, headed-rows, head, cells) = layout(room => table(
  columns: (calc.min(room.width / across, 8em.to-absolute()),) * across, rows: 2.6em, stroke: none, inset: 0.3em,
  ..(head + cells).filter(id => id != []).map(id => table.cell(stroke: hairline, strong(id))),
))
#let table-scores(columns, headed-rows, head, cells) = block(width: 100%, align(center, table(
  columns: (4.4em,) * columns, stroke: hairline, align: center, inset: (x: 0pt, y: 0.58em),
  fill: (_, row) => if row == 0 { luma(242) }, table.header(..head), ..cells,
)))

#let section-solution = smaller
#let div-answer(body) = together(above: 0.7em, fill: luma(240), inset: (x: 0.6em, y: 0.48em), {
  set par(spacing: 0.56em)
  set block(spacing: 0.56em)
  body
})
#let ol-mistakes(type: "1", ..items) = for (label, body) in items.pos() {
  block(breakable: false, spacing: 0.6em, inset: (left: 2em), place(dx: -2em, label) + body)
}
#let ol-answers = ol-mistakes
