import { socketUrl } from "./link.js";
import { Refusal } from "./refusal.js";

/**
 * Trade a key of this browser's own making for the public code that the DM registers.
 * @param {import("./link.js").Link} link
 * @returns {Promise<string>}
 */
export function pairingCode({ url, key }) {
  return new Promise((resolve, reject) => {
    const socket = new WebSocket(socketUrl(url));
    socket.onopen = () => socket.send(JSON.stringify({ type: "pair", key }));
    socket.onmessage = ({ data }) => {
      const frame = JSON.parse(data);
      if (frame.type === "pairing") resolve(frame.code);
      else reject(new Refusal(frame.code, frame.message));
    };
    socket.onclose = ({ reason }) => reject(new Refusal("offline", reason));
  });
}
