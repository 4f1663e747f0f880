import json
import os
import subprocess

import pytest
from conftest import MODEL, PROGRAM, WRONG


class Editor:
    def __init__(self, home):
        command = [PROGRAM, "lsp", MODEL, "--device", "cpu"]
        environment = {**os.environ, "XDG_CONFIG_HOME": str(home)}
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        )
        self.unread = []

    def send_bytes(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def notify(self, method, **parameters):
        self.send_bytes(json.dumps({"jsonrpc": "2.0", "method": method, "params": parameters}).encode())

    def receive(self, method=None):
        while not (found := [message for message in self.unread if message.get("method") == method]):
            length = int(self.process.stdout.readline().split(b":")[1])
            self.unread.append(json.loads(self.process.stdout.read(length + 2)))
        self.unread.remove(found[0])
        return found[0]

    def ask(self, method, **parameters):
        self.send_bytes(
            json.dumps({"jsonrpc": "2.0", "id": "1", "method": method, "params": parameters}).encode()
        )
        return self.receive()

    def published(self):
        return self.receive("textDocument/publishDiagnostics")["params"]

    def open(self, uri, text, language="plaintext"):
        document = {"uri": uri, "languageId": language, "version": 1, "text": text}
        self.notify("textDocument/didOpen", textDocument=document)
        return self.published()["diagnostics"]

    def actions(self, uri, diagnostic):
        at = {"start": diagnostic["range"]["start"], "end": diagnostic["range"]["start"]}
        return self.ask("textDocument/codeAction", textDocument={"uri": uri}, range=at)["result"]


@pytest.fixture
def editor(tmp_path):
    editor = Editor(tmp_path / "home")
    assert editor.ask("shutdown")["error"]["code"] == -32002
    assert editor.ask("initialize", capabilities={"workspace": {"configuration": True}})["result"][
        "capabilities"
    ]
    yield editor
    assert editor.ask("shutdown")["result"] is None
    editor.notify("exit")
    editor.process.communicate(timeout=60)
    assert editor.process.returncode == 0


def places(diagnostics):
    return [(one["range"]["start"]["line"], one["range"]["start"]["character"]) for one in diagnostics]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("plaintext", f"1\r\n\r\n🐙. {WRONG}", [(2, 14)]),
        ("markdown", f"```\n{WRONG}\n```\n\n> *{WRONG}*\n", [(4, 13)]),
        ("latex", f"% {WRONG}\n\n\\emph{{{WRONG}}}\n", [(2, 16)]),
        ("html", f"<script>{WRONG}</script>\n<p>{WRONG}</p>", [(1, 13)]),
        ("gitcommit", f"{WRONG}\n\n# {WRONG}\nSigned-off-by: {WRONG}\n# --- >8 ---\n\n{WRONG}\n", [(0, 10)]),
    ],
)
def test_only_prose_is_checked(editor, language, text, expected):
    assert places(editor.open("untitled:1", text, language)) == expected


def test_a_fix_and_changes_and_closing(editor):
    [diagnostic] = editor.open("untitled:1", WRONG)
    assert (diagnostic["code"], diagnostic["source"]) == ("R:VERB:SVA", "gectrain")
    fix, keep = editor.actions("untitled:1", diagnostic)
    assert fix["edit"]["changes"] == {"untitled:1": [{"range": diagnostic["range"], "newText": "goes"}]}
    assert keep["title"] == "Keep 'go'"
    for version in range(2, 30):
        changes = [{"text": "\n" * version + WRONG}]
        editor.notify(
            "textDocument/didChange",
            textDocument={"uri": "untitled:1", "version": version},
            contentChanges=changes,
        )
    assert editor.actions("untitled:1", diagnostic) == []
    while (published := editor.published())["version"] != 29:
        assert places(published["diagnostics"]) == [(published["version"], 10)]
    assert places(published["diagnostics"]) == [(29, 10)]
    editor.notify("textDocument/didClose", textDocument={"uri": "untitled:1"})
    assert editor.published() == {"uri": "untitled:1", "diagnostics": []}


@pytest.mark.parametrize("has_project", [True, False])
def test_a_word_is_kept_for_good(editor, tmp_path, has_project):
    project = tmp_path / "my docs/.gectrain.ini"
    project.parent.mkdir()
    if has_project:
        project.write_bytes(b"# ours\r\nkeep = Tom")
    uri = (project.parent / "new/unsaved.txt").as_uri()
    keep = editor.actions(uri, *editor.open(uri, WRONG))[1]["command"]
    assert editor.ask("workspace/executeCommand", **keep)["result"] is None
    assert editor.published()["diagnostics"] == []
    if has_project:
        assert project.read_bytes() == b"# ours\r\nkeep = Tom\r\nkeep = go\r\n"
    else:
        assert (tmp_path / "home/gectrain/keep.txt").read_text() == "go\n"


def test_settings_come_from_the_editor(editor):
    assert editor.open("untitled:1", WRONG)
    editor.notify("initialized")
    question = editor.receive("workspace/configuration")
    editor.send_bytes(json.dumps({"id": question["id"], "result": [{"ignore": ["VERB"]}]}).encode())
    assert editor.published()["diagnostics"] == []
    editor.notify(
        "workspace/didChangeConfiguration", settings={"gectrain": {"ignore": [], "min_confidence": 0.1}}
    )
    assert editor.published()["diagnostics"]
    editor.notify("workspace/didChangeConfiguration", settings={"gectrain": {"lambda": "most"}})
    assert "not 'most'" in editor.receive("window/showMessage")["params"]["message"]


def test_bad_messages_do_not_end_it(editor):
    editor.send_bytes(b"{")
    assert editor.receive()["error"]["code"] == -32700
    assert editor.ask("textDocument/hover")["error"]["code"] == -32601
    assert "error" in editor.ask(
        "workspace/executeCommand", command="gectrain.keepWord", arguments=["a", "b\nc"]
    )
    editor.notify("textDocument/didChange", textDocument=1, contentChanges=[])
    assert places(editor.open("untitled:1", f"\0{WRONG}")) == [(0, 11)]
