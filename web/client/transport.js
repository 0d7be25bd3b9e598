/** What carries a connection's frames. A host supplies one: a websocket, or a notebook's kernel. */

/**
 * Why a transport is down. `blocked`: the browser would not open it, as when an HTTPS page asks for `ws://`.
 * A `message` is shown as it is.
 * @typedef {{cause: "unreachable" | "silent" | "blocked" | "server", code?: number, message?: string}} Trouble
 */

/**
 * @typedef {object} Transport
 * @property {(text: string) => void} send One frame, as JSON.
 * @property {() => void} restart An update was missed. Report `opened` again, for a new `hello`.
 * @property {() => void} close
 * @property {() => void} [check] An answer is overdue. Find out whether the other end is still there.
 * @property {string} [whyStalled] What to say of an overdue answer, if the server is not to blame.
 */

/**
 * A transport calls none of these before it has been returned.
 * @typedef {object} TransportListener
 * @property {() => void} opened The connection answers with `hello`, and after `welcome` resends its commands.
 * @property {(frame: any) => void} received
 * @property {(trouble: Trouble, final: boolean) => void} dropped Unless it is final, `opened` may follow.
 */

/** @typedef {(listener: TransportListener) => Transport} OpenTransport */

export {};
