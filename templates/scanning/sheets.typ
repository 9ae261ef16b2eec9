// Answer sheets, as sheets.html sets them. scanning/printing.py says where everything stands.
#let data = json(bytes(sys.inputs.data))
#let (width, height) = data.size
#let (x, y) = data.margins
#let sides = (left: left, center: center, right: right)

#set document(date: none)
#set page(width: width * 1pt, height: height * 1pt, margin: (x: x * 1pt, y: y * 1pt))
#set text(font: "STIX Two Text")
#set par(leading: 0.38em)

#for (svg, labels) in data.drawings {
  page({
    place(top + left, image(bytes(svg), width: 100%))
    for (words, (x, y, width, height), size, face, side) in labels {
      set text(weight: "bold") if face == "bold"
      set text(size * 1pt, style: if face == "italic" { face } else { "normal" })
      place(top + left, dx: x * 1pt, dy: y * 1pt, box(
        width: width * 1pt,
        height: height * 1pt,
        clip: true,
        align(sides.at(side) + horizon, words),
      ))
    }
  })
}
