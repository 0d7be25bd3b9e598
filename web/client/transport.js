/** What carries a connection's frames. A host supplies one: a websocket, or a notebook's kernel. */

/**
 * Why a transport is down. `blocked`: the browser would not open it, as when an HTTPS page asks for `ws://`.
 * A `message` is shown as it is.
 * @typedef {{cause: "unreachable" | "silent" | "blocked" | "server", code?: number, message?: string}} Trouble
 */

/**
 * @typedef {object} Transport
 * @property {(text: string) => void} send One frame, as JSON.
 * @property {() => void} restart An update was missed, so a new `welcome` is needed.
 * @property {() => void} close
 * @property {() => void} [check] An answer is overdue. Find out whether the other end is still there.
 * @property {string} [whyStalled] What to say of an overdue answer, if the server is not to blame.
 */

/**
 * A transport calls none of these before it has been returned.
 * @typedef {object} TransportListener
 * @property {(wishes?: {compress?: boolean}) => void} opened The connection answers with `hello`. A transport that
 *   takes the seat by itself need only pass on the `welcome`.
 * @property {(frame: any) => void} received A frame, or the promise of one. Later frames wait for it.
 * @property {(progress: number) => void} loading How much of a large frame has come, from 0 to 1.
 * @property {(trouble: Trouble, final: boolean) => void} dropped Unless it is final, `opened` may follow.
 */

/** @typedef {(listener: TransportListener) => Transport} OpenTransport */

export {};
