"""The site's files. Each is named for its content, so that no cache can serve a stale one."""

from hashlib import sha256


class Assets:
    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}

    def add(self, name: str, content: bytes | str) -> str:
        """Returns the file's address, relative to the page."""
        data = content.encode() if isinstance(content, str) else content
        stem, _, suffix = name.rpartition(".")
        address = f"files/{stem}-{sha256(data).hexdigest()[:10]}.{suffix}"
        self.files[address] = data
        return address
