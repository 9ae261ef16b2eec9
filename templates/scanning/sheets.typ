// Answer sheets. scanning/layout.py says where everything stands; nothing here may move it.
#let data = json(bytes(sys.inputs.data))
#let (left-margin, top-margin) = data.margins

#set document(date: none)
#set page(
  width: data.size.at(0) * 1pt,
  height: data.size.at(1) * 1pt,
  margin: (x: left-margin * 1pt, y: top-margin * 1pt),
)
#set text(font: "STIX Two Text", size: 9pt)
#set par(leading: 3.5pt)

#let at(x, y, body) = place(top + left, dx: x * 1pt, dy: y * 1pt, body)

// One line, made smaller if it is too long.
#let fitted(width, body) = context {
  let natural = measure(body).width
  if natural <= width * 1pt { body } else {
    scale(width * 1pt / natural * 100%, origin: left + bottom, reflow: true, box(width: natural, body))
  }
}

#let label((words, (x, y, width, height), style)) = at(x, y, box(
  width: width * 1pt,
  height: height * 1pt,
  if style == "title" { align(left + horizon, text(10.5pt, weight: "bold", words)) }
  else if style == "note" { align(left + horizon, text(8pt, style: "italic", words)) }
  else { align(if width > 10 { right } else { center } + horizon, text(8.5pt, words)) },
))

#let ring(fill: none) = circle(radius: data.radius * 1pt, stroke: 0.7pt, fill: fill)

#let heading(sheet) = {
  let title = (data.course, data.title).filter(words => words != "").join(": ")
  at(40, 2, fitted(350, text(13pt, weight: "bold", title)))
  if sheet.student == "" and sheet.id == "" {
    at(40, 44, text(11pt)[Name #box(width: 316pt, line(length: 100%, stroke: 0.5pt))])
  } else {
    let id = if sheet.id not in ("", sheet.student) [#h(1em) ID #sheet.id]
    at(40, 34, fitted(350, text(13pt)[#sheet.student#id]))
  }
  at(40, 61, text(10pt)[
    Answer sheet for paper *#sheet.code*, page #sheet.page of #sheet.pages.
    Check that your paper has this code.
  ])
  at(0, 79, box(width: 540pt, text(8.5pt)[
    Fill bubbles completely, in dark pencil or pen. To change an answer, erase it fully.
    #if "number" in sheet.kinds or "id" in sheet.kinds [
      Write a number in the boxes, one character to a box, and fill the matching bubble under each.
    ]
    #if "number" in sheet.kinds [
      The top row is a minus sign (−) in the first column and a fraction bar (/) in the others;
      • is a decimal point.
    ]
  ]))
  at(40, 716, box(width: 460pt, align(center, text(8pt)[
    #sheet.code, page #sheet.page of #sheet.pages. Keep the corner squares and the square code clean.
  ])))
}

#for one in data.pages {
  page({
    for (x, y) in one.at("rings", default: ()) { at(x - data.radius, y - data.radius, ring()) }
    for (x, y, width, height) in one.at("cells", default: ()) {
      at(x, y, rect(width: width * 1pt, height: height * 1pt, stroke: 0.5pt))
    }
    one.labels.map(label).join()
    if "heading" in one {
      at(0, 0, image(bytes(one.black), width: 100%))
      heading(one.heading)
    }
  })
}
