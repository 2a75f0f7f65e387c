"""The files that the wizard writes."""

import os

from wizard.model.target import Target

ENV_FILE = ".tf_configure.env"
STATE_FOLDER = ".configure-wizard"  # backups, the log, and folders of links
BY_HAND_FILE = f"{STATE_FOLDER}/by-hand"


def rc_path_in(output: str, target: Target) -> str:
    """In a checkout the rc may belong in a subfolder. Anywhere else it goes straight into the output folder."""
    name = target.rc_name if output == target.root else os.path.basename(target.rc_name)
    return f"{output}/{name}"
