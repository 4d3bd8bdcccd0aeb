"""Scheduled retraining, lineage and safe promotion for an embodied agent's language models."""

import os

_PROXIES = ("http_proxy", "https_proxy", "all_proxy")

# The libraries read these as they are imported, and child processes inherit them.
for _name, _value in {
    "DVC_NO_ANALYTICS": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_ALLOW_PICKLE_DESERIALIZATION": "false",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    "MLFLOW_LOGGING_LEVEL": "WARNING",
    "ORT_DISABLE_TELEMETRY": "1",
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
}.items():
    os.environ.setdefault(_name, _value)

# The hub's HTTP client fails on a wait of over 24 days, which people set to mean "no limit".
for _name in ("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"):
    if os.environ.get(_name, "").isdecimal():
        os.environ[_name] = str(min(int(os.environ[_name]), 24 * 86400))


def keep_loopback_direct() -> None:
    """A proxy cannot reach this machine's own servers, and must not see their passwords."""
    if any(os.environ.get(name) for name in os.environ if name.lower() in _PROXIES):
        listed = ",".join(os.environ.get(name, "") for name in ("no_proxy", "NO_PROXY"))
        hosts = [*filter(None, map(str.strip, listed.split(","))), "localhost", "127.0.0.1", "::1"]
        direct = "*" if "*" in hosts else ",".join(dict.fromkeys(hosts))
        os.environ.update(no_proxy=direct, NO_PROXY=direct)


keep_loopback_direct()
