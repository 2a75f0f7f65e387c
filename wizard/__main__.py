"""The entry point."""

import gc
import os
import sys


def main() -> None:
    if sys.platform == "win32":
        print("configure-wizard: native Windows is not supported. Run it inside WSL2.", file=sys.stderr)
        sys.exit(2)
    if sys.getfilesystemencoding() == "ascii":  # paths in presets and rc files are UTF-8, whatever the locale
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # PYTHONPATH belongs to the user's build, and may hold another `detectors` or `packaging`.
    theirs = {os.path.abspath(entry) for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry}
    home = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    standard = os.path.dirname(os.__file__)
    sys.path[:] = [entry for entry in sys.path if entry not in theirs or entry in (home, standard)]
    gc.disable()  # starting makes many objects and no garbage; the screen turns it on again
    sys.setswitchinterval(0.0005)  # a detector's thread must get to start its probe while the main one imports
    try:
        from wizard.cli.process import run

        run()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
