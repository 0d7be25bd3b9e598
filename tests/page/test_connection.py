"""The browser client when the network misbehaves, and the parts of it that only Foundry uses."""

import json
import secrets

import pytest
from playwright.sync_api import expect

from tests.page.screen import press, submit
from tests.support.processes import eventually
from tests.support.relay import Relay
from tests.support.web_source import serve_web_source
from tokenflip_server.limits import FRAME_BYTES

WAKE = "document.dispatchEvent(new Event('visibilitychange'))"
# The page's real websockets, each of which a test can deafen, keep from opening, or starve of parts.
SOCKETS = """
    Object.assign(globalThis, { sockets: [], slowToOpen: false, heldParts: undefined });
    WebSocket = class extends WebSocket {
        constructor(url) {
            super(url);
            sockets.push(this);
            this.addEventListener("open", (event) => slowToOpen && event.stopImmediatePropagation());
            this.addEventListener("message", (event) => {
                const held = heldParts && typeof event.data !== "string";
                if (held) heldParts.push(() => this.onmessage(event));
                if (held || this.deaf) event.stopImmediatePropagation();
            });
        }
    }
"""


@pytest.fixture
def relay(server):
    with Relay(server.port) as relay:
        yield relay


def through(relay, link):
    return link.replace(f":{relay.target_port}/", f":{relay.port}/")


@pytest.fixture
def run(server, visit):
    """Runs the body of an async function, with the client's exports and `given` in scope."""
    page = serve_web_source(visit(server.url).page)
    imports = """
        const load = (name) => import(`/web/${name}.js`);
        const { Connection } = await load("client/connection");
        const { parseLink, randomId } = await load("client/link");
        const join = (link) => new Promise((resolve) => {
            const connection = new Connection(link);
            connection.on("state", () => resolve(connection));
        });
    """
    return lambda body, given=None: page.evaluate(f"async (given) => {{ {imports} {body} }}", given)


@pytest.mark.parametrize("lost", ["upstream", "downstream"])
def test_a_spend_in_flight_when_the_link_drops_is_paid_once(dm, visit, relay, lost):
    ana = visit(through(relay, dm.invite("ana")))
    roll = ana.roll({"Real die": "8"})
    expect(roll.get_by_role("button", name="Boost +1d6")).to_be_enabled()
    getattr(relay, lost).clear()
    press(roll, "Boost +1d6")
    if lost == "downstream":
        eventually(lambda: dm.refresh()["pool"]["players"] == 1)
    dm.do("award", player="ben", reason="bond")
    relay.cut()

    ana.shows_pool(1, 2)
    ana.shows_inspiration("ben", "1 of 5 Inspiration")
    expect(roll.get_by_role("button", name="Boost +1d6")).to_be_enabled()
    expect(ana.entries.filter(has_text="Boost")).to_have_count(1)
    _, first, again = ana.frames("command")
    assert again == first
    assert dm.refresh()["pool"] == {"players": 1, "dm": 2}


def test_a_link_that_goes_silent_is_noticed_and_a_quiet_one_is_kept(dm, visit, relay):
    ana = visit(through(relay, dm.invite("ana")))
    ana.page.clock.install()
    ana.page.reload()
    expect(ana.entries.first).to_be_visible()
    ana.page.clock.run_for(10_000)
    eventually(lambda: ana.frames("ping"))
    dm.do("adjust_pool", dm=1)
    ana.shows_pool(2, 2)
    hellos = len(ana.frames("hello"))
    ana.page.clock.run_for(6_000)
    assert len(ana.frames("hello")) == hellos

    relay.downstream.clear()
    ana.page.clock.run_for(10_000)
    expect(ana.status).to_contain_text("stopped answering")
    dm.do("adjust_pool", dm=1)
    relay.downstream.set()
    ana.shows_pool(2, 3)
    expect(ana.status).to_have_text("Live")


def test_a_phone_that_wakes_replaces_a_dead_socket_without_waiting_and_keeps_a_live_one(dm, visit):
    dm.do("set_npc", npc="marrow", name="Marrow", tier=1, reaction="hostile", hidden=False)
    ana = visit("about:blank")
    ana.page.add_init_script(SOCKETS)
    ana.page.clock.install()
    ana.page.goto(dm.invite("ana"))
    ana.shows_pool(2, 1)
    ana.page.clock.pause_at(ana.page.evaluate("Date.now() / 1000 + 2"))  # So no timeout can be what helps.

    ana.page.evaluate("sockets[0].send = () => {}, sockets[0].deaf = true")
    dm.do("adjust_pool", dm=1)
    ana.page.evaluate(WAKE)
    ana.shows_pool(2, 2)
    expect(ana.status).to_have_text("Live")
    expect(ana.page.locator("[data-npc=marrow]")).to_contain_text("Marrow")
    assert "resume" in ana.frames("hello")[-1]

    ana.page.evaluate("slowToOpen = true")
    ana.page.evaluate(WAKE)
    eventually(lambda: ana.page.evaluate("sockets[2].readyState >= WebSocket.CLOSING"))
    assert len(ana.frames("hello")) == 2


def test_a_large_welcome_says_that_it_is_loading_and_is_not_taken_for_silence(dm, visit):
    for _ in range(40):
        dm.do("set_npc", name=secrets.token_hex(8), tier=1, reaction="hostile", hidden=False)
        dm.do("adjust_pool", players=1)
        dm.do("plan", as_="ana", item="Rope", npc="Marrow", story=secrets.token_urlsafe(1400))
        dm.do("adjust_pool", dm=-1)
    ana = visit("about:blank")
    ana.page.add_init_script(SOCKETS + "; heldParts = []")
    ana.page.clock.install()
    ana.page.goto(dm.invite("ana"))
    expect(ana.status).to_have_text("Loading… 0%")
    ana.page.clock.pause_at(ana.page.evaluate("Date.now() / 1000 + 2"))
    shown = []
    while ana.page.locator("nav").count() == 0 and ana.page.evaluate("heldParts.length"):
        shown.append(ana.status.text_content())
        ana.page.clock.run_for(9_000)
        ana.page.evaluate("heldParts.shift()()")
    ana.shows_pool(2, 1)
    assert len(set(shown)) > 3
    assert len(ana.frames("hello")) == 1


def test_a_server_that_welcomes_and_hangs_up_is_tried_ever_more_slowly(dm, visit):
    ana = visit("about:blank")
    ana.page.add_init_script(SOCKETS)
    ana.page.clock.install()
    ana.page.goto(dm.invite("ana"))
    expect(ana.status).to_have_text("Live")
    ana.page.clock.pause_at(ana.page.evaluate("Date.now() / 1000 + 2"))
    waits = []
    for _ in range(6):
        ana.page.evaluate("sockets.at(-1).onclose({ code: 1013, reason: 'The store is full.' })")
        expect(ana.status).to_contain_text("The store is full.")
        waits.append(0)
        while ana.page.evaluate("sockets.length") == len(waits):
            ana.page.clock.run_for(250)
            waits[-1] += 250
        expect(ana.status).to_have_text("Live")
    assert waits[0] == 250
    assert waits[-1] >= 4000


def test_what_a_newer_server_adds_is_ignored(dm, visit):
    ana = visit("about:blank")

    def add_news(near):
        def pass_on(text):
            frame = json.loads(text) | {"omen": 1}
            if frame["type"] == "welcome":
                frame["view"]["weather"] = {"rain": True}
                frame["view"]["settings"]["prices"]["wish"] = 9
                frame["view"]["players"]["ana"]["mood"] = "grim"
            near.send(json.dumps({"type": "portent"}))
            near.send(json.dumps(frame))

        near.connect_to_server().on_message(pass_on)

    ana.page.route_web_socket("**/ws", add_news)
    ana.page.goto(dm.invite("ana"))
    submit(ana.roller(), {"Real die": "8"})
    press(ana.rolls, "Boost +1d6")
    ana.shows_pool(1, 2)


def test_a_host_supplies_a_transport_and_may_keep_updates_waiting(run):
    seen = run(
        """
        let server, release;
        const [sent, seen] = [[], []];
        const connection = new Connection({ url: "" }, (listener) => {
            server = listener;
            return { send: (text) => sent.push(JSON.parse(text)), restart() {}, close() {} };
        });
        connection.on("change", ({ view }) => seen.push(view.n));
        connection.pace = ({ n }) => (n === 1 ? new Promise((resolve) => (release = resolve)) : undefined);
        server.received({ type: "welcome", you: { role: "dm" }, seq: 0, view: { n: 0 } });
        const stored = connection.command({ op: "end_session" });
        for (const [seq, id] of [[1, "another's"], [2, sent[0].id]])
            server.received({ type: "update", seq, id, entry: { by: "dm" }, patch: { n: seq } });
        seen.push("released");
        release();
        return [await stored, seen];
        """
    )
    assert seen == [2, [0, "released", 1, 2]]


def test_with_the_server_down_a_spend_is_refused_and_its_form_kept(start_server, wire, visit):
    server = start_server()
    dm = wire(server.create_table())
    dm.seat("Ana")
    dm.do("start_session")
    ana = visit(dm.invite("ana"))
    plan = ana.spend("Good Planning")
    server.kill()
    expect(ana.status).to_contain_text("Reconnecting")
    submit(plan, {"Item": "Rope", "Who it came from": "Marrow"})
    expect(plan.get_by_role("alert")).to_contain_text("nothing was changed")
    server.start()
    expect(plan.locator("[type=submit]")).to_contain_text("1 token")
    ana.shows_pool(1, 0)
    submit(plan)
    ana.shows_pool(0, 1)


def test_the_client_stops_exactly_those_frames_that_the_server_would_hang_up_on(dm, run):
    codes = run(
        """
        const connection = await join(parseLink(given.link));
        const frame = (story) => ({ type: "quote", command: { op: "plan", story } });
        const overhead = JSON.stringify({ ...frame("é"), id: randomId() }).length + 1;
        const ask = (bytes) => connection.request(frame("é" + "x".repeat(bytes - overhead)));
        return Promise.all(given.sizes.map((bytes) => ask(bytes).catch((refusal) => refusal.code)));
        """,
        {"link": dm.link, "sizes": [FRAME_BYTES - 1, FRAME_BYTES]},
    )
    assert codes == ["invalid", "too_large"]


def test_links_are_found_in_whatever_was_pasted(run):
    link = "https://dice.example:8443/t/ab12#K_e-y"
    pasted = [link, f"  {link}\r\n", f'"{link}"', f"<{link}>", f"DM link: {link}.", f"[here]({link})"]
    pasted += [link.replace("#", mark) for mark in ("/#", "?overlay#", "%23")]
    pasted += [link.replace("https://dice", "HTTPS://Dice")]
    found = {"url": "https://dice.example:8443/t/ab12", "key": "K_e-y"}
    assert run("return given.map(parseLink)", pasted) == [found] * len(pasted)
    broken = ["", "K_e-y", link.partition("#")[0], "javascript:alert(1)//t/a#b", "http://[/t/a#b"]
    assert run("return given.map(parseLink)", broken) == [None] * len(broken)


def test_a_paired_key_takes_its_seat_once_registered(dm, run):
    link = run("return { url: parseLink(given).url, key: randomId(), player: 'ana' }", dm.link)
    code = run("return (await load('client/pairing')).pairingCode(given)", link)
    assert run("const { state, trouble } = await join(given); return [state, trouble.code]", link) == [
        "closed",
        4401,
    ]
    dm.ask("register", player="ana", code=code)
    assert run("return (await join(given)).you", link) == {"role": "player", "player": "ana"}


def test_a_queued_command_waits_for_the_link(dm, run):
    outcomes = run(
        """
        const connection = new Connection(parseLink(given));
        const command = { op: "adjust_pool", dm: 1 };
        const answers = [connection.command(command), connection.command(command, { queue: true })];
        return Promise.all(answers.map((answer) => answer.catch((refusal) => refusal.code)));
        """,
        dm.link,
    )
    assert outcomes == ["offline", dm.seq + 1]


def test_a_component_follows_the_table_only_while_it_is_in_the_document(dm, run):
    counts = run(
        """
        const connection = await join(parseLink(given));
        const pool = (await load("components/pool")).pool(new (await load("client/seat")).Seat(connection));
        const count = () => pool.querySelector("[data-side=dm] b").textContent;
        document.body.append(pool);
        await connection.command({ op: "adjust_pool", dm: 1 });
        const mounted = count();
        pool.remove();
        await connection.command({ op: "adjust_pool", dm: 1 });
        const removed = count();
        document.body.append(pool);
        return [mounted, removed, count()];
        """,
        dm.link,
    )
    assert counts == ["2", "2", "3"]


def test_an_https_page_is_told_why_it_cannot_reach_a_plain_table(server, visit):
    page = visit(server.url).page
    secure = server.url.replace("http:", "https:")

    def without_tls(route):
        route.fulfill(response=route.fetch(url=route.request.url.replace(secure, server.url)))

    page.route(f"{secure}/**", without_tls)
    serve_web_source(page).goto(secure)
    expect(page.get_by_label("Your link")).to_be_visible()
    # Only the state of a connection is given, so nothing is dialled.
    script = """async (url) => {
        const { status } = await import("/web/components/status.js");
        const down = { url, state: "offline", trouble: { cause: "unreachable" }, on() {} };
        return document.body.appendChild(status(down)).textContent;
    }"""
    assert "This page is on HTTPS" in page.evaluate(script, "http://table.invalid/t/a")
    for allowed in "http://localhost:8420/t/a", "https://table.invalid/t/a":
        assert "cannot be reached" in page.evaluate(script, allowed)
