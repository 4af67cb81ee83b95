import pytest

from narrbench_core import InputError, run

from .loopback import DROP, STALL, Raw, story

SECRET = "house-0123456789"


@pytest.fixture
def post(server, cases, monkeypatch):
    monkeypatch.setenv("HOUSE", SECRET)

    def call(**options):
        table = {"url": f"{server.url}/write", "headers": {"Authorization": "Bearer ${HOUSE}"}}
        config = {"generators": {"http": table | options}}
        return run(config=config, fixtures=cases(), evaluators="schema-validity")

    return call


def test_it_posts_the_request_every_time_with_headers_from_the_environment(server, post):
    assert post().results[0].passed and post().results[0].passed
    _, call = server.calls
    assert call.headers["authorization"] == f"Bearer {SECRET}"
    assert set(call.body) == {"key", "task", "language", "instructions", "input", "outputSchema"}


def test_passing_faults_are_retried(server, post):
    server.script(Raw(503), DROP, STALL, story())
    assert post(timeout=0.5).results[0].passed


def test_a_redirect_is_not_followed(server, post):
    server.script(Raw(307, "", {"Location": f"{server.url}/elsewhere"}), story())
    assert "redirect" in post().problems[0] and len(server.calls) == 1


def test_a_reply_over_the_limit_is_an_error(post):
    assert "over the limit of 100 bytes" in post(max_bytes=100).results[0].reason


def test_a_reply_that_is_not_json_is_invalid(server, post):
    server.script("<html>")
    assert post().results[0].outcome == "invalid"


@pytest.mark.parametrize("answer", [story(SECRET), Raw(400, SECRET)], ids=["story", "400"])
def test_an_echoed_secret_is_masked(server, post, answer):
    server.script(answer)
    saved = post().path.read_text()
    assert "[redacted]" in saved and SECRET not in saved


@pytest.mark.parametrize(
    ("options", "words"),
    [({"headers": {"X-Key": "${UNSET_ONE}"}}, "UNSET_ONE is not set"), ({"url": "x"}, "address")],
)
def test_a_wrong_setup_is_refused_before_any_call(server, post, options, words):
    with pytest.raises(InputError, match=words):
        post(**options)
    assert not server.calls


def test_a_body_is_filled_from_the_case_and_a_whole_field_keeps_its_type(server, post):
    kid = {"name": "{childName}", "age": "{childAge}", "pet": "{petName}", "toy": "{toy|bear}"}
    post(body={"Kid": kid, "say": ['"{childName}" is {childAge}', r"\{x}"], "pages": 6})
    assert server.calls[0].body == {
        "Kid": {"name": "Mia", "age": 6, "pet": None, "toy": "bear"},
        "say": ['"Mia" is 6', "{x}"],
        "pages": 6,
    }


def test_a_misspelt_field_in_the_body_is_refused_before_any_call(server, post):
    with pytest.raises(InputError, match=r"body\.kid\.name.*Did you mean 'childName'"):
        post(body={"kid": {"name": "{childname}"}})
    assert not server.calls
