"""A server that would be unsafe does not start."""

import pytest

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.server import access
from embodiflow.ops.serving import serve


@pytest.fixture(autouse=True)
def nothing_listens(monkeypatch):
    monkeypatch.setenv(access.TOKEN, " ")
    monkeypatch.setattr(access.socket, "create_server", lambda *_, **__: pytest.fail("it listens"))


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "0"])
def test_any_host_but_loopback_needs_a_token(host):
    with pytest.raises(EmbodiflowError, match="needs a token"):
        serve("toy", host=host)


@pytest.mark.parametrize("text", ["", "\n", "two words", "clé"])
def test_a_file_without_a_usable_token_is_refused(tmp_path, text):
    (file := tmp_path / "token").write_text(text, "utf-8")
    with pytest.raises(EmbodiflowError, match="has to hold a token"):
        serve("toy", token_file=file)


def test_a_file_s_token_comes_before_the_environment_s(tmp_path, monkeypatch):
    monkeypatch.setenv(access.TOKEN, "one")
    (file := tmp_path / "token").write_text("other\r\n", "utf-8-sig")
    assert (access.read_token(None), access.read_token(file)) == ("one", "other")


@pytest.mark.parametrize("option", ["timeout", "log_days"])
@pytest.mark.parametrize("value", [0, -1, float("nan"), float("inf")])
def test_a_time_has_to_be_positive(option, value):
    with pytest.raises(EmbodiflowError, match="above 0"):
        serve("toy", **{option: value})
