"""Whether a release can download a version of CUDA or cuDNN."""

from collections.abc import Iterable, Iterator, Sequence

from packaging.version import Version

from wizard.model.findings import Finding, error, warning
from wizard.model.ids import Error, Notice
from wizard.model.option import Option, Origin
from wizard.model.target import Target
from wizard.options.table import CUDA_VERSION, CUDNN_VERSION


def cuda_fit(target: Target, version: Version) -> Iterator[Finding]:
    offered, own = target.downloads.cuda, target.own_cuda(version.major)
    # Rules that we do not know have at least what was there before their own default.
    is_sure = target.downloads.certain or (own is not None and version.release[:2] <= own.release[:2])
    if offered and not is_among(version, [own]) and not (is_among(version, offered) and is_sure):
        yield _not_offered(target, "CUDA", CUDA_VERSION, version, offered)


def cudnn_fit(target: Target, version: Version, cuda_major: int) -> Iterator[Finding]:
    offered = target.downloads.cudnn
    if offered and not is_among(version, [*offered, target.own_cudnn(cuda_major)]):
        yield _not_offered(target, "cuDNN", CUDNN_VERSION, version, offered)


def is_among(version: Version, others: Iterable[Version | None]) -> bool:
    """To the rules, 12.8 and 12.8.0 are different names."""
    return any(other and other.release == version.release for other in others)


def _not_offered(
    target: Target, title: str, option: Option[Version], version: Version, offered: Sequence[Version]
) -> Finding:
    nearest = min(offered, key=lambda other: abs(_as_number(other) - _as_number(version)))
    if not target.downloads.certain:
        message = f"The wizard does not know the rules of {target.title}, which may lack {title} {version}."
        fix = f"Run the build command with --nobuild first, which shows it. The nearest known is {nearest}."
        return warning(Notice.DOWNLOAD_UNKNOWN, message, fix, option)
    message = f"{target.title} cannot download {title} {version}. It has {', '.join(map(str, sorted(offered)))}."
    finding = error(Error.DOWNLOAD_NOT_LISTED, message, f"The nearest is {nearest}.", option)
    return finding._replace(change={option: option.value(nearest, Origin.DEFAULT)})


def _as_number(version: Version) -> int:
    first, second, third, fourth = (*version.release, 0, 0, 0)[:4]
    return ((first * 1000 + second) * 1000 + third) * 1000 + fourth
