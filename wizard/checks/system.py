"""Memory, folders, the user and the network."""

from collections.abc import Iterator

from detectors.system import can_make
from wizard.model.choices import Choices
from wizard.model.findings import Finding, error, note, warning
from wizard.options import OPTIONS

_GIB = 1 << 30
_LEAST_PER_JOB = 1.25 * _GIB
_CERTIFICATES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
_PROXIES = ("https_proxy", "HTTPS_PROXY")


def check(choices: Choices) -> Iterator[Finding]:
    env, memory, jobs = choices.host.env, choices.machine.system.memory, int(choices["jobs"])
    if memory and memory / jobs < _LEAST_PER_JOB:
        message = f"{jobs} jobs share {memory / _GIB:.1f} GiB, and one file can take 2 GiB to compile."
        yield warning("memory", message, "Use fewer jobs, or add memory or swap.", "jobs")
    for name in ("output-root", "cache"):
        if choices[name].startswith("/") and not can_make(choices[name]):
            message = f"{OPTIONS[name].label}: {choices[name]} is not a folder that you can make or write to."
            yield error("wrong-path", message, "Name another.", name)
    if env.get("SUDO_USER", "root") != "root":
        message = "This runs under sudo, which hides your variables and Python, and leaves files that root owns."
        yield warning("sudo", message, "Run it as the user who will build.")
    if " " in choices.target.root and not choices.target.bazel_from(7):
        message = f"The path {choices.target.root} has a space, which Bazel {choices.target.bazel} cannot build in."
        yield warning("space-in-path", message, "Move the checkout to a path without one.")
    if any(map(env.get, _CERTIFICATES)) and any(map(env.get, _PROXIES)):
        message = "A proxy and a certificate of your site are set, and Bazel's Java does not read that variable."
        fix = "If downloads fail, put in ~/.bazelrc: startup --host_jvm_args=-Djavax.net.ssl.trustStore=FILE"
        yield note("network-tls", message, fix)
