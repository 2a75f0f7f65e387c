"""Runs in the user's Python, which may be old: imports a framework, and computes on each of its devices.

It prints one fact to a line as soon as it knows it, since the next step may crash.
"""

import importlib
import json
import sys


def say(**facts: object) -> None:
    print("\nconfigure-wizard:" + json.dumps(facts), flush=True)


def tensorflow() -> None:
    tf = importlib.import_module("tensorflow")
    build = tf.sysconfig.get_build_info() if hasattr(tf.sysconfig, "get_build_info") else {}
    accelerator = "cuda" if tf.test.is_built_with_cuda() else "cpu"
    if hasattr(tf.test, "is_built_with_rocm") and tf.test.is_built_with_rocm():
        accelerator = "rocm"
    capabilities = ",".join(build.get("cuda_compute_capabilities", ()))
    say(version=tf.__version__, accelerator=accelerator, capabilities=capabilities)
    tf.compat.v1.enable_eager_execution()
    tf.config.set_soft_device_placement(False)
    for device in tf.config.experimental.list_logical_devices():
        if device.device_type in ("CPU", "GPU"):
            with tf.device(device.name):
                ones = tf.ones((8, 8))
                total = float(tf.reduce_sum(tf.matmul(ones, ones)))
            say(device=device.name, is_gpu=device.device_type == "GPU", total=total)


def jax() -> None:
    module, numpy = importlib.import_module("jax"), importlib.import_module("jax.numpy")
    say(version=importlib.import_module("jaxlib.version").__version__)
    for device in dict.fromkeys(module.devices("cpu") + module.devices()):
        ones = module.device_put(numpy.ones((8, 8)), device)
        say(device=str(device), is_gpu=device.platform != "cpu", total=float((ones @ ones).sum()))


def torch_xla() -> None:
    torch, model = importlib.import_module("torch"), importlib.import_module("torch_xla.core.xla_model")
    say(version=importlib.import_module("torch_xla").__version__)
    for device in model.get_xla_supported_devices():
        ones = torch.ones(8, 8, device=device)
        say(device=device, is_gpu=model.xla_device_hw(device) != "CPU", total=float((ones @ ones).sum()))


if __name__ == "__main__":
    {"tensorflow": tensorflow, "jax": jax, "torch_xla": torch_xla}[sys.argv[1]]()
