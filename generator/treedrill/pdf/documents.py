"""A page as the bytes of an HTML or a PDF file."""

from treedrill.pages import Page, web


def document(page: Page, suffix: str, engine: str) -> bytes:
    if suffix == "html":
        return web(page).encode()
    from treedrill.pdf import pdf

    return pdf(page, engine)
