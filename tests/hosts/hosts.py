"""Each host, open on one seat at a table in full swing, with the probe in its page."""

from contextlib import closing, contextmanager

from tests.foundry.game import Game, Windows
from tests.foundry.world import World
from tests.hosts.scene import new_roll, set_scene
from tests.hosts.walk import PROBE, Host
from tests.support.wire import Wire
from tests.widget.lab import PANEL, Lab

SMALL = {"width": 360, "height": 640}
NARROWEST_FOUNDRY = 1024  # Its chat and our tray are each narrower than a phone.
GOBLIN = "Token.one.Actor.goblin"


@contextmanager
def page(browser, link, seat, _folder):
    with Wire(link) as dm, closing(browser.new_context(viewport=SMALL)) as context:
        set_scene(dm)
        context.add_init_script(path=PROBE)
        screen = context.new_page()
        screen.goto(link if seat == "dm" else dm.invite(seat))
        screen.get_by_role("navigation").wait_for()
        yield Host(screen, dm, lambda: set_scene(dm))


@contextmanager
def foundry(browser, link, seat, _folder):
    with World() as world, closing(Game(Windows(browser), world, link)) as game:
        game.begin()
        user = game.gm if seat == "dm" else game.ana
        for other in {game.gm, game.ana, game.ben} - {user}:
            other.page.close()
        user.page.context.add_init_script(path=PROBE)
        user.reload().online().page.set_viewport_size(SMALL | {"width": NARROWEST_FOUNDRY})

        def roll(dm, player):
            if (player or "dm") != seat:
                new_roll(dm, player)
            else:
                game.reported(user.roll("skill", 7, actor=None if player else GOBLIN))

        yield Host(user.page, game.dm, lambda: set_scene(game.dm, roll))
        user.page.close()


@contextmanager
def notebook(browser, link, _seat, folder):
    with Wire(link) as dm, Lab(folder) as lab:
        set_scene(dm)
        screen = lab.open(browser, link, press_delay=True)
        with closing(screen.context):
            screen.evaluate(PROBE.read_text())
            screen.get_by_role("tab", name="File Browser").click()  # Folds it away.
            screen.set_viewport_size(SMALL)
            screen.locator(PANEL).get_by_role("navigation").wait_for()
            yield Host(screen, dm, lambda: set_scene(dm))
