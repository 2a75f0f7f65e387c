"""Memory, folders, the user and the network."""

from collections.abc import Iterator

from detectors.system import can_make
from wizard.model.choices import Choices
from wizard.model.findings import Finding, error, note, warning
from wizard.model.ids import Error, Notice
from wizard.model.option import Option
from wizard.options.table import CACHE, JOBS, OUTPUT_ROOT

_GIB = 1 << 30
_LEAST_PER_JOB = 1.25 * _GIB
_CERTIFICATES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
_PROXIES = ("https_proxy", "HTTPS_PROXY")


def check(choices: Choices) -> Iterator[Finding]:
    env, memory, jobs = choices.host.env, choices.system.memory, choices[JOBS]
    if memory and memory / jobs < _LEAST_PER_JOB:
        message = f"{jobs} jobs share {memory / _GIB:.1f} GiB, and one file can take 2 GiB to compile."
        yield warning(Notice.MEMORY, message, "Use fewer jobs, or add memory or swap.", JOBS)
    yield from _can_be_made(choices, OUTPUT_ROOT)
    yield from _can_be_made(choices, CACHE)
    if env.get("SUDO_USER", "root") != "root":
        message = "This runs under sudo, which hides your variables and Python, and leaves files that root owns."
        yield warning(Notice.SUDO, message, "Run it as the user who will build.")
    if " " in choices.target.root and not choices.target.bazel_from(7):
        message = f"The path {choices.target.root} has a space, which Bazel {choices.target.bazel} cannot build in."
        yield warning(Notice.SPACE_IN_PATH, message, "Move the checkout to a path without one.")
    if any(map(env.get, _CERTIFICATES)) and any(map(env.get, _PROXIES)):
        message = "A proxy and a certificate of your site are set, and Bazel's Java does not read that variable."
        fix = "If downloads fail, put in ~/.bazelrc: startup --host_jvm_args=-Djavax.net.ssl.trustStore=FILE"
        yield note(Notice.NETWORK_TLS, message, fix)


def _can_be_made(choices: Choices, option: Option[str]) -> Iterator[Finding]:
    folder = choices[option]
    if folder and folder.startswith("/") and not can_make(folder):
        message = f"{option.label}: {folder} is not a folder that you can make or write to."
        yield error(Error.WRONG_PATH, message, "Name another.", option)
