"""XML documents, and the IMS content package that holds them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from lxml import etree
from lxml.builder import ElementMaker  # type: ignore[import-not-found]

Element = etree._Element


def maker(namespace: str | None = None) -> Any:
    """lxml's element factory: `E.name(child, "text", attribute="value")`."""
    return ElementMaker(namespace=namespace, nsmap={None: namespace} if namespace else None)


_CP = maker("http://www.imsglobal.org/xsd/imscp_v1p1")


def document(root: Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True)


def fragment(root: Element) -> bytes:
    return etree.tostring(root, encoding="unicode").encode() + b"\n"


def resource(ident: str, kind: str, files: Sequence[str], needs: Iterable[str] = ()) -> Any:
    return _CP.resource(
        *(_CP.file(href=name) for name in files),
        *(_CP.dependency(identifierref=other) for other in needs),
        identifier=ident,
        type=kind,
        href=files[0],
    )


def manifest(ident: str, schema: str, version: str, resources: Iterable[Element]) -> bytes:
    about = _CP.metadata(_CP.schema(schema), _CP.schemaversion(version))
    listed = _CP.resources(*resources)
    return document(_CP.manifest(about, _CP.organizations(), listed, identifier=f"{ident}-package"))


def write_zip(path: Path, files: Iterable[tuple[str, Iterable[bytes]]]) -> None:
    """Each file comes in pieces. All are dated 1980, so that the bytes do not follow the clock."""
    with ZipFile(path, "w") as archive:
        for name, pieces in files:
            entry = ZipInfo(name)
            entry.compress_type = ZIP_STORED if name.endswith(".png") else ZIP_DEFLATED
            entry.external_attr = 0o644 << 16
            with archive.open(entry, "w") as file:
                for piece in pieces:
                    file.write(piece)
