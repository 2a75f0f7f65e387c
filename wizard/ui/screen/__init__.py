"""The terminal screen."""

from wizard.pipeline import Report, Session
from wizard.ui import text
from wizard.ui.screen.app import Wizard
from wizard.ui.screen.review import Sequel


def show(session: Session) -> tuple[Session, Report, Sequel | None]:
    """What the user has agreed to write. Raises KeyboardInterrupt if they leave."""
    app = Wizard(session)
    result = app.run()
    if not result and app.main.edits and (report := app.main.report):
        print(text.another_try(app.main.session, report))
    if app.return_code:
        raise SystemExit(2)
    if not result:
        raise KeyboardInterrupt
    return *result, app.main.sequel
