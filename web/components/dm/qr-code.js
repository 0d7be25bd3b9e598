import { generate } from "lean-qr/nano";
import { h } from "../dom.js";

/**
 * One pixel to a module, on nothing: the style sheet gives it its size and its white ground.
 * @param {string} text
 * @param {string} label
 */
export function qrCode(text, label) {
  const canvas = h("canvas.tokenflip-qr", { role: "img", "aria-label": label });
  generate(text).toCanvas(canvas);
  return canvas;
}
