"""A control ignores a press that comes too soon to have been meant. Most tests are about something else."""

NO_WAIT = "globalThis.tokenflipSeenMs = 0"


def without_press_delay(context):
    """In this browser context a control is ready once the last press is answered."""
    context.add_init_script(NO_WAIT)
    return context


class HeldClock:
    """Stops the clock by which a page times presses, and leaves its timers running."""

    HOLD = """() => {
        globalThis.heldTime = performance.now();
        performance.now = () => heldTime;
        Object.defineProperty(Event.prototype, "timeStamp", { get: () => heldTime });
    }"""
    # What has happened so far is drawn, and so seen, before time moves on.
    ADVANCE = """async (ms) => {
        const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        await frame();
        heldTime += ms;
        dispatchEvent(new Event("resize"));
        await frame();
    }"""

    def __init__(self, page):
        self.page = page
        page.evaluate(self.HOLD)

    def advance(self, ms):
        self.page.evaluate(self.ADVANCE, ms)
