/**
 * A walk's eyes in a host's page. It sees each frame that the client sends over any transport, finds the controls
 * on screen, and moves the time that `HeldClock` has stopped.
 */
(() => {
  const QUESTIONS = [
    "hello",
    "ping",
    "quote",
    "offers",
    "guide",
    "history",
    "recap",
    "rules",
    "search",
    "download",
  ];
  const SEEN_MS = 2000;
  const PATIENCE_MS = 20_000;
  const GATHER_MS = 60;
  const { parse, stringify } = JSON;
  const unanswered = new Map();
  let asked = 0;

  // Whatever else the test's fixtures set, the real pause is in force.
  Object.defineProperty(globalThis, "tokenflipSeenMs", { value: undefined });

  // The kit waits a little before it asks a question. A walk would spend most of its time on that.
  const later = setTimeout;
  globalThis.setTimeout = (run, ms, ...rest) => later(run, ms === GATHER_MS ? 0 : ms, ...rest);

  JSON.stringify = (value, ...rest) => {
    if (!value?.type || !/^[0-9a-f]{32}$/.test(value.id)) return stringify(value, ...rest);
    asked += 1;
    unanswered.set(value.id, value.type);
    if (QUESTIONS.includes(value.type)) return stringify(value, ...rest);
    probe.sent.push({ id: value.id, op: value.command?.op ?? value.type });
    // A new DM key would end the walk.
    return stringify(
      probe.refusing || ["rotate", "replace_link"].includes(value.type) ? spoilt(value) : value,
    );
  };

  /** A frame that the server itself will refuse. */
  function spoilt(frame) {
    if (frame.command) return { ...frame, command: { ...frame.command, spoilt: true } };
    return frame.with ? { ...frame, with: { everyone: "spoilt" } } : { ...frame, spoilt: true };
  }

  JSON.parse = (text, ...rest) => {
    if ([...unanswered.keys()].some((id) => `${text}`.includes(id))) parse(text, noteAnswer);
    return parse(text, ...rest);
  };

  /** A kernel's messages hold frames at some depth, with its own receipts among them. */
  function noteAnswer(_key, value) {
    if (value?.type && ![unanswered.get(value.id), "kernel.heard"].includes(value.type))
      unanswered.delete(value.id);
    return value;
  }

  const frame = () => new Promise(requestAnimationFrame);
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  /** The same for like controls in different rows, and whatever numbers they show. */
  function nameOf(control) {
    const place = control.closest("[data-op]:not(button), .tokenflip-sheet, [data-roll], nav, dialog");
    const part = control.parentElement.closest(".tokenflip-section, .tokenflip-box")?.firstElementChild;
    const title = part === control ? "" : part?.textContent;
    const where = place?.dataset.op ?? place?.classList[0] ?? place?.localName ?? title ?? "";
    const label =
      control.dataset.op ?? control.dataset.opens ?? control.ariaLabel ?? control.firstChild?.textContent;
    return `${where}: ${label ?? ""}`.replace(/\d+|\? Press again/g, "").trim();
  }

  function controls() {
    const root = document.querySelector("dialog:modal") ?? document;
    const all = root.querySelectorAll(
      ".tokenflip :is(button:not(.tokenflip-chip, .tokenflip-sign), summary)",
    );
    return [...all].filter((control) => control.checkVisibility({ visibilityProperty: true }));
  }

  function middleOf(element) {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  }

  function fillIn(form) {
    for (let round = 0; round < 3; round++)
      for (const input of form.querySelectorAll("input:enabled, textarea:enabled")) {
        if (input.type === "radio" && input.validity.valueMissing) input.checked = true;
        else if (input.type === "textarea" && !input.value) input.value = "Dara, Fen, 3";
        else if (input.type === "text" && !input.value && input.checkVisibility()) input.value = "2";
        else continue;
        input.dispatchEvent(new Event("input", { bubbles: true }));
      }
  }

  const probe = (globalThis.probe = {
    sent: [],
    refusing: false,

    /** Wait for every answer and its drawing, then let `ms` pass. `wholly`: also for the questions that follow. */
    async settle(ms, wholly) {
      const deadline = Date.now() + PATIENCE_MS;
      let before;
      do {
        before = asked;
        while (unanswered.size || document.querySelector(".tokenflip [aria-busy=true]")) {
          if (Date.now() > deadline)
            throw new Error(`After ${nameOf(probe.aimed)}, no answer to [${[...unanswered.values()]}]`);
          await pause(2);
        }
        await frame();
        await pause(0);
        if (wholly) await frame().then(() => pause(0));
      } while (before !== asked);
      globalThis.heldTime += ms;
    },

    shown: () =>
      Object.fromEntries(controls().map((each) => [nameOf(each), each.hasAttribute("data-guarded")])),

    /** A roll asks for its offers only while it is on screen. */
    async lookAtRolls() {
      for (const roll of document.querySelectorAll(
        "[data-roll][data-open]:not(:has(.tokenflip-offers:not([hidden])))",
      )) {
        if (!roll.checkVisibility()) continue;
        roll.scrollIntoView({ block: "center", behavior: "instant" });
        await probe.settle(SEEN_MS, true);
      }
    },

    /** Bring a control into view, ready to be pressed, and return where it is. */
    async aim(name) {
      const named = controls().filter((each) => nameOf(each) === name);
      const control = (probe.aimed = named.find((each) => !each.hasAttribute("data-refused")) ?? named[0]);
      if (!control) return null;
      if (control.type === "submit" && control.form) fillIn(control.form);
      for (const block of ["nearest", "center"]) {
        control.scrollIntoView({ block, behavior: "instant" });
        await probe.settle(SEEN_MS, true);
        if (control.contains(document.elementFromPoint(...middleOf(control)))) return middleOf(control);
      }
      return null;
    },

    /** What is wrong with the refusal on screen, if anything. */
    refusalFault() {
      const refusal = document.querySelector("[role=alert][data-notice=bad]");
      if (!refusal?.textContent) return "is not shown";
      const { left, right, top, bottom } = refusal.getBoundingClientRect();
      if (left < 0 || top < -1 || right > innerWidth || bottom > innerHeight + 1)
        return "is outside the viewport";
      const points = [left + 8, (left + right) / 2, right - 8].flatMap((x) => [
        [x, top + 3],
        [x, bottom - 3],
      ]);
      const cover = points
        .map((at) => document.elementFromPoint(...at))
        .find((top) => !refusal.contains(top));
      return cover === undefined ? null : `is under ${cover?.className || cover?.localName}`;
    },
  });
})();
