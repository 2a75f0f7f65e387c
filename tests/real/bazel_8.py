"""What Bazel 8 needs in order to build with no network.

Its own `bazel_tools` downloads rules_cc and much else. So a small one takes its place, and small rules call gcc.
"""

FLAGS = [
    "--override_module=bazel_tools=%workspace%/own_tools",
    "--override_module=platforms=%workspace%/own_tools/platforms",
    "--incompatible_autoload_externally=",
    "--lockfile_mode=off",
    "--http_connector_attempts=1",  # otherwise a refused download is tried for over a minute
    "--experimental_repository_downloader_retries=0",
]

_CC = """
def _cc(context, output, *flags):
    context.actions.run(
        executable = "g++",
        arguments = list(flags) + [source.path for source in context.files.srcs] + ["-o", output.path],
        inputs = context.files.srcs,
        outputs = [output],
        progress_message = "Compiling " + context.files.srcs[0].short_path,
        use_default_shell_env = True,
    )
    return depset([output])

def _binary(context):
    program = context.actions.declare_file(context.label.name)
    return DefaultInfo(files = _cc(context, program), executable = program)

def _library(context):
    return DefaultInfo(files = _cc(context, context.actions.declare_file(context.label.name + ".o"), "-c"))

cc_binary = rule(_binary, attrs = {"srcs": attr.label_list(allow_files = True)}, executable = True)
cc_library = rule(_library, attrs = {"srcs": attr.label_list(allow_files = True)})
"""
_HTTP = """
def _download(context):
    context.download_and_extract(context.attr.urls, sha256 = context.attr.sha256)

http_archive = repository_rule(_download, attrs = {"urls": attr.string_list(), "sha256": attr.string()})
"""

FILES = {
    "MODULE.bazel": "",
    ".bazelignore": "empty\nown_tools\n",
    "own_tools/MODULE.bazel": 'module(name = "bazel_tools")\n',
    "own_tools/platforms/MODULE.bazel": 'module(name = "platforms")\n',  # Bazel always asks for this module
    "own_tools/tools/BUILD": 'platform(name = "host_platform", visibility = ["//visibility:public"])\n',
    "own_tools/tools/genrule/BUILD": 'exports_files(["genrule-setup.sh"])\n',
    "own_tools/tools/genrule/genrule-setup.sh": "set -euo pipefail\n",
    "own_tools/tools/build_defs/repo/BUILD": "",
    "own_tools/tools/build_defs/repo/http.bzl": _HTTP,
    "tools/build_rules/BUILD": "",
    "tools/build_rules/cc.bzl": _CC,
    # Bazel puts this in front of every BUILD file.
    "tools/build_rules/prelude_bazel": 'load("//tools/build_rules:cc.bzl", "cc_binary", "cc_library")\n',
}
