"""Plays an editor against a language server, for the tests and the benchmark."""

import json
import queue
import subprocess
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tools import BUFFERLENS

Json = Any
URI = "untitled:case.mlir"
CAPABILITIES = {"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}}


def position(text: str, offset: int) -> Json:
    start = text.rfind("\n", 0, offset) + 1
    return {"line": text.count("\n", 0, offset), "character": len(text[start:offset].encode("utf-16-le")) // 2}


def offset_of(text: str, place: Json) -> int:
    lines = text.split("\n")
    head = lines[place["line"]].encode("utf-16-le")[: 2 * place["character"]].decode("utf-16-le")
    return sum(len(line) + 1 for line in lines[: place["line"]]) + len(head)


def text_of(text: str, span: Json) -> str:
    return text[offset_of(text, span["start"]) : offset_of(text, span["end"])]


def apply_edit(text: str, workspace_edit: Json) -> str:
    (edits,) = workspace_edit["changes"].values()
    result, copied = "", 0
    for edit in edits:
        result += text[copied : offset_of(text, edit["range"]["start"])] + edit["newText"]
        copied = offset_of(text, edit["range"]["end"])
    return result + text[copied:]


class Editor:
    def __init__(
        self, *command: str | Path, capabilities: Json = CAPABILITIES, root: Path | None = None, **options: Json
    ) -> None:
        self.process = subprocess.Popen(
            command or [BUFFERLENS], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self.inbox: queue.Queue[Json] = queue.Queue()
        self.unread: list[Json] = []
        self.uri, self.text, self.version, self.last_id = URI, "", 0, 0
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()
        self.capabilities = self.request(
            "initialize",
            {"capabilities": capabilities, "rootUri": root and root.as_uri(), "initializationOptions": options},
        )["result"]["capabilities"]
        self.notify("initialized", {})

    def __enter__(self) -> "Editor":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.reader.join()
        self.process.communicate()

    def read(self) -> None:
        try:
            while header := self.process.stdout.readline():
                self.process.stdout.readline()
                self.inbox.put(json.loads(self.process.stdout.read(int(header.removeprefix(b"Content-Length: ")))))
        finally:
            self.inbox.put(None)

    def send_bytes(self, body: bytes) -> None:
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def notify(self, method: str, params: Json, **fields: Json) -> None:
        self.send_bytes(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **fields}).encode())

    def wait(self, is_wanted: Callable[[Json], bool]) -> Json:
        """Takes the first message, old or new, that is wanted."""
        for message in self.unread:
            if is_wanted(message):
                self.unread.remove(message)
                return message
        while (message := self.inbox.get(timeout=120)) is not None:
            if is_wanted(message):
                return message
            self.unread.append(message)
        raise ConnectionError("the server exited, or broke the protocol")

    def send(self, method: str, params: Json) -> int:
        self.last_id += 1
        self.notify(method, params, id=self.last_id)
        return self.last_id

    def answer(self, request: int | None) -> Json:
        return self.wait(lambda message: "method" not in message and message["id"] == request)

    def called(self, method: str) -> Json:
        """The next request or notification of that name."""
        return self.wait(lambda message: message.get("method") == method)

    def respond(self, call: Json, **outcome: Json) -> None:
        self.send_bytes(json.dumps({"jsonrpc": "2.0", "id": call["id"], **outcome}).encode())

    def request(self, method: str, params: Json) -> Json:
        return self.answer(self.send(method, params))

    def ask(self, feature: str, **params: Json) -> Json:
        """The result, or else the error."""
        answer = self.request(f"textDocument/{feature}", {"textDocument": {"uri": self.uri}, **params})
        return answer.get("error") or answer["result"]

    def at(self, marked: str) -> Json:
        """The place of the '|' in a piece of the text."""
        return position(self.text, self.text.index(marked.replace("|", "")) + marked.index("|"))

    def open(self, text: str, uri: str = URI) -> None:
        self.uri, self.text = uri, text
        self.version += 1
        document = {"uri": uri, "languageId": "mlir", "version": self.version, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def change(self, change: Json) -> None:
        self.version += 1
        document = {"uri": self.uri, "version": self.version}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})

    def replace(self, begin: int, end: int, new: str) -> None:
        span = {"start": position(self.text, begin), "end": position(self.text, end)}
        self.text = self.text[:begin] + new + self.text[end:]
        self.change({"range": span, "text": new})

    def diagnostics(self, is_enough: Callable[[list[Json]], bool] = lambda _: True) -> list[Json]:
        def is_wanted(message: Json) -> bool:
            return (
                message.get("method") == "textDocument/publishDiagnostics"
                and message["params"].get("version") == self.version
                and is_enough(message["params"]["diagnostics"])
            )

        return self.wait(is_wanted)["params"]["diagnostics"]

    def workers(self) -> list[int]:
        lists = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        return [int(child) for children in lists for child in children.read_text().split()]
