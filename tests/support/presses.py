"""A control ignores a press that comes too soon to have been meant. Most tests are about something else."""

NO_WAIT = "globalThis.tokenflipSeenMs = 0"


def without_press_delay(context):
    """In this browser context a control is ready once the last press is answered."""
    context.add_init_script(NO_WAIT)
    return context
