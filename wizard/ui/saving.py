"""Saves a session's choices as a preset, for the screen and the command line alike."""

from collections.abc import Sequence

from wizard.inputs.layers import Layer
from wizard.output import preset_saving
from wizard.pipeline import Session


def preset_text(session: Session, edits: Sequence[Layer] = ()) -> str:
    return preset_saving.render(session.target, session.machine, session.request(edits))


def save_preset(session: Session, name: str, edits: Sequence[Layer] = ()) -> str:
    """Returns what it did."""
    text = preset_text(session, edits)
    done = preset_saving.save(name, session.setup.context, text)
    if preset_saving.LEFT_OUT in text:
        return f"{done} (without the values that hold a password or a token; its last lines name them)"
    return done
