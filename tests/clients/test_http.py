import http.client
import json
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pytest
from conftest import MODEL, RIGHT, ROOT, WRONG, gectrain, serving

SOURCES = [line.split("\t")[0] for line in (ROOT / "sample/train.tsv").read_text().splitlines()]


def send(server, path, body=None, headers=(), method=None):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=120)
    connection.request(method or ("GET" if body is None else "POST"), path, body, dict(headers))
    response = connection.getresponse()
    response.text = response.read().decode()
    connection.close()
    return response


def form(**parameters):
    return urlencode({"language": "en-US", **parameters})


def check(server, **parameters):
    response = send(server, "/v2/check", form(**parameters))
    assert response.status == 200, response.text
    return json.loads(response.text)


def applied(text, answer):
    units = text.encode("utf-16-le")
    for match in reversed(answer["matches"]):
        start, end = 2 * match["offset"], 2 * (match["offset"] + match["length"])
        assert start < end
        units = units[:start] + match["replacements"][0]["value"].encode("utf-16-le") + units[end:]
    return units.decode("utf-16-le")


def connect(server, start=b""):
    client = socket.create_connection(("127.0.0.1", server.port), timeout=60)
    client.sendall(start)
    return client


def post(body):
    return (
        f"POST /v2/check HTTP/1.1\r\nConnection: close\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
    )


def rest_of(client):
    with client, client.makefile("rb") as stream:
        return stream.read().decode()


def test_a_match_has_what_clients_need(server):
    text = f"🐙🐙.\r\n\r\n{WRONG}"
    answer = check(server, text=text)
    assert applied(text, answer) == f"🐙🐙.\r\n\r\n{RIGHT}"
    [match] = answer["matches"]
    assert (match["offset"], match["length"], match["sentence"]) == (19, 2, WRONG)
    assert match["message"] == "Use 'goes': the verb must agree with its subject"
    assert match["context"] == {"text": f"🐙🐙.    {WRONG}", "offset": 19, "length": 2}
    assert (match["rule"]["id"], match["rule"]["category"]["id"]) == ("GECTRAIN_R_VERB_SVA", "GRAMMAR")
    assert answer["sentenceRanges"] == [[0, 5], [9, 9 + len(WRONG)]]
    assert answer["language"]["name"] == "English (United States)"


@pytest.mark.parametrize(("level", "setting"), [("default", "balance"), ("picky", "recall")])
def test_matches_make_the_commands_corrections(server, level, setting):
    text = "\n\n".join(SOURCES[:60])
    expected = gectrain("correct", MODEL, "--lambda", setting, given=text).stdout
    assert applied(text, check(server, text=text, level=level)) == expected != text


def test_our_own_route_gives_the_commands_json(server):
    text = "# Days\n\n*" + "*\n\n*".join(SOURCES[:30]) + "*\n"
    flags = ["--format", "jsonl", "--markup", "markdown", "--lambda", 1.5, "--min-confidence", 0.1]
    body = json.dumps({"text": text, "markup": "markdown", "lambda": 1.5, "min_confidence": 0.1})
    assert send(server, "/correct", body).text == gectrain("correct", MODEL, *flags, given=text).stdout


def test_annotated_markup_is_counted_and_kept(server):
    parts = [{"markup": "<p id='🐙'>", "interpretAs": "\n\n"}, {"text": "My sister "}, {"markup": "<b>"}]
    parts += [{"text": "go"}, {"markup": "</b>"}, {"text": " to the market every day."}]
    text = "".join(part.get("text") or part["markup"] for part in parts)
    assert applied(text, check(server, data=json.dumps({"annotation": parts}))) == text.replace("go", "goes")
    parts[3] = {"markup": "&go;", "interpretAs": "go"}
    assert check(server, data=json.dumps({"annotation": parts}))["matches"] == []


@pytest.mark.parametrize(
    ("parameters", "count"),
    [
        ({"language": "auto", "preferredVariants": "en-GB", "motherTongue": "de", "c": 1}, 1),
        ({"language": "EN-us", "mode": "allButTextLevelOnly", "enabledOnly": "false"}, 1),
        ({"mode": "textLevelOnly"}, 0),
        ({"disabledRules": "A,GECTRAIN_R_VERB_SVA"}, 0),
        ({"disabledRules": "GECTRAIN_R_VERB"}, 1),
        ({"disabledCategories": "GRAMMAR"}, 0),
        ({"enabledOnly": "true", "enabledCategories": "TYPOS"}, 0),
        ({"enabledOnly": "yes", "enabledRules": "GECTRAIN_R_VERB_SVA"}, 1),
        ({"min_confidence": 1}, 0),
    ],
)
def test_parameters_choose_the_matches(server, parameters, count):
    assert len(check(server, data=json.dumps({"text": WRONG}), **parameters)["matches"]) == count


def test_the_odd_ways_of_real_clients(server):
    texstudio = send(server, "/v2/check", form(text=WRONG) + "\n", {"Content-Type": "text/json"})
    assert applied(WRONG, json.loads(texstudio.text)) == RIGHT
    emacs = connect(server, post(form(text=WRONG) + "&disabledRules"))
    emacs.shutdown(socket.SHUT_WR)
    answer = rest_of(emacs)
    assert "Content-Type: application/json\r\n" in answer and '"goes"' in answer
    text = f"Tom & Ann +5%.\n\n{WRONG}"
    libreoffice = send(server, "/v2/check", f"text={text}&language=en-US")
    assert RIGHT in applied(text, json.loads(libreoffice.text))
    assert '"goes"' in send(server, "/v2/check?" + form(text=WRONG), form(text="Overridden.")).text
    assert applied(f"\0{WRONG}", check(server, text=f"\0{WRONG}")) == f"\0{RIGHT}"


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/v2/check", "language=en", 400, "exactly one"),
        ("/v2/check", form(text="a", data="{}"), 400, "exactly one"),
        ("/v2/check", "text=a", 400, "'language'"),
        ("/v2/check", form(text="a", language="de-DE"), 400, "English"),
        ("/v2/check", "language=en&text=%zz", 400, "%25"),
        ("/v2/check", "language=en&text=%ff", 400, "UTF-8"),
        ("/v2/check?language=en&text=%ff", None, 400, "UTF-8"),
        ("/v2/check", form(data="{"), 400, "JSON"),
        ("/v2/check", form(data='{"annotation":[{"text":1}]}'), 400, "annotation 1"),
        ("/v2/check", form(text="a", enabledOnly="true"), 400, "enabledOnly"),
        ("/v2/check", form(text="a", mode="some"), 400, "'mode'"),
        ("/v2/check", form(text="a" * 60001), 413, "60000"),
        ("/v2/check", "a" * 3_000_000, 413, "bytes"),
        ("/v2/check", iter([b"a" * 100_000] * 10), 413, "bytes"),
        ("/v2/words/add", "word=a", 400, "--keep-file"),
        ("/v2/other", None, 404, "/v2/"),
        ("/correct", None, 405, "POST"),
        ("/correct", "[]", 400, "'text'"),
        ("/correct", '{"text":"a","lamda":1}', 400, "lambda"),
        ("/correct", '{"text":"a","lambda":-1}', 400, "above 0"),
        ("/correct", '{"text":"a","min_confidence":[]}', 400, "from 0 to 1"),
        ("/correct", '{"text":"a","markup":"rtf"}', 400, "markdown"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_is_told_why(server, path, body, status, cause):
    response = send(server, path, body)
    assert (response.status, response.text[:7]) == (status, "Error: ")
    assert cause in response.text


def test_the_small_routes(server):
    assert {"name": "English (United Kingdom)", "code": "en", "longCode": "en-GB"} in json.loads(
        send(server, "/v2/languages").text
    )
    assert [send(server, f"/v2/{path}").text for path in ("maxtextlength", "healthcheck")] == ["60000", "OK"]
    assert json.loads(send(server, "/v2/info").text)["software"]["name"] == "gectrain"
    assert json.loads(send(server, "/settings").text)["default"] == {"lambda": 0.75, "min_confidence": 0}


def test_other_sites_and_names_are_refused_unless_allowed(server):
    strangers = [
        {"Host": "site.example"},
        {"Origin": "https://site.example"},
        {"Sec-Fetch-Site": "cross-site"},
    ]
    for headers in [*strangers, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}]:
        response = send(server, "/v2/check", form(text=WRONG), headers)
        assert (response.status, response.getheader("Access-Control-Allow-Origin")) == (403, None)
    for headers in [{"Host": "localhost:1"}, {"Host": "[::1]:1"}, {"Origin": server.url}]:
        assert send(server, "/v2/check", form(text=WRONG), headers).status == 200
    with serving("--allow-host", "site.example", "--allow-origin", "https://site.example") as lenient:
        assert send(lenient, "/v2/info", None, strangers[0]).status == 200
        for method, status in [("OPTIONS", 204), ("POST", 400)]:
            response = send(lenient, "/v2/check", None, strangers[1], method)
            assert response.status == status
            assert response.getheader("Access-Control-Allow-Origin") == "https://site.example"


def test_a_key_can_be_required(tmp_path):
    (tmp_path / "key").write_bytes(b"\xef\xbb\xbfsecret\r\n")
    with serving("--key-file", tmp_path / "key") as server:
        for key, status in [("secret", 200), ("secre", 403), ("", 403)]:
            assert send(server, "/v2/check", form(text="a", apiKey=key)).status == status
            assert (
                send(server, "/correct", '{"text":"a"}', {"Authorization": f"Bearer {key}"}).status == status
            )
        assert send(server, "/v2/check", form(text="a")).status == 403


def test_clients_together_get_what_each_gets_alone():
    def ask(server, i):
        return check(server, text="\n\n".join(SOURCES[i : i + 8]), **{"lambda": 0.2 + i % 5})["matches"]

    with serving() as server:
        alone = [ask(server, i) for i in range(0, 48, 3)]
    with serving() as server, ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda i: ask(server, i), range(0, 48, 3))) == alone


LONG = form(text="\n\n".join(SOURCES[:3000]), **{"lambda": 3})
SLOWLY = ("--max-text", 1_000_000, "--beam", 16)


def wait_until_busy(server):
    while send(server, "/v2/healthcheck").status != 503:
        time.sleep(0.005)


def test_a_full_queue_refuses_and_a_client_that_left_frees_it():
    with serving("--max-queue", 1, *SLOWLY) as server:
        client = connect(server, post(LONG))
        time.sleep(0.2)
        wait_until_busy(server)
        refusal = send(server, "/v2/check", form(text=WRONG))
        assert (refusal.status, refusal.getheader("Retry-After")) == (503, "1")
        client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, b"\1\0\0\0\0\0\0\0")
        client.close()
        while send(server, "/v2/healthcheck").status != 200:
            time.sleep(0.01)


def test_slow_work_and_slow_clients_run_out_of_time():
    with serving("--timeout", 0.5, *SLOWLY) as server:
        response = send(server, "/v2/check", LONG)
        assert response.status == 500 and "0.5 s" in response.text
        with connect(server, b"GET / HTTP/1.1\r\nA: ") as client, pytest.raises(ConnectionError):
            for _ in range(1000):
                client.sendall(b"a")
                time.sleep(0.02)


def test_connections_are_limited():
    with serving("--max-connections", 2) as server, connect(server), connect(server):
        assert send(server, "/v2/info").status == 503


def test_sigterm_finishes_a_request_that_has_begun():
    request = post(form(text=WRONG))
    with serving() as server:
        client = connect(server, request[:-5])
        check(server, text="a")
        server.send_signal(signal.SIGTERM)
        with pytest.raises(ConnectionError):
            while True:
                connect(server).close()
                time.sleep(0.01)
        time.sleep(0.3)
        client.sendall(request[-5:])
        assert '"goes"' in rest_of(client)
        server.wait()


def test_a_port_in_use_is_named(server):
    outcome = gectrain("serve", MODEL, "--port", server.port)
    assert outcome.returncode == 1 and "another --port" in outcome.stderr
