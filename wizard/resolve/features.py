"""Optional parts of the build."""

from wizard.model.option import Origin
from wizard.model.traits import Trait
from wizard.options.table import (
    ANDROID,
    ANDROID_API,
    ANDROID_BUILD_TOOLS,
    ANDROID_NDK,
    ANDROID_NDK_API,
    ANDROID_SDK,
    SYSTEM_LIBS,
)
from wizard.resolve.resolver import Resolver


def choose(resolver: Resolver) -> None:
    libraries = set(resolver.asked(SYSTEM_LIBS) or ())
    if resolver.host.arch == "s390x" and resolver.target.has(Trait.BORINGSSL_ON_S390X):
        libraries.add("boringssl")  # the vendored one has no big-endian build
    resolver.record(SYSTEM_LIBS, tuple(sorted(libraries)), Origin.DEFAULT)
    resolver.take(ANDROID)
    if resolver.choices[ANDROID]:
        _android(resolver)


def _android(resolver: Resolver) -> None:
    choices = resolver.choices
    if sdks := resolver.candidates(ANDROID_SDK):
        choices.sdk = sdks[0]
        resolver.record(ANDROID_SDK, choices.sdk.path)
        resolver.derive(ANDROID_API, choices.sdk.api_levels[-1])
        resolver.derive(ANDROID_BUILD_TOOLS, choices.sdk.build_tools[-1])
    if ndks := resolver.candidates(ANDROID_NDK):
        choices.ndk = ndks[0]
        resolver.record(ANDROID_NDK, choices.ndk.path)
        resolver.derive(ANDROID_NDK_API, resolver.target.ndk_api or choices.ndk.version, Origin.DEFAULT)
