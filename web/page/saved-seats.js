/** The seats that this browser has opened, the latest first. */

/** @typedef {import("../client/link.js").Link & {seat: string, table: string, holder: string}} SavedSeat */

const STORED_AS = "tokenflip.seats";

/** @returns {SavedSeat[]} */
export function savedSeats() {
  try {
    return JSON.parse(localStorage.getItem(STORED_AS) ?? "[]");
  } catch {
    return [];
  }
}

/** @param {SavedSeat} latest It takes the place of any earlier link to the same seat. */
export function saveSeat(latest) {
  store([latest, ...savedSeats().filter(({ url, seat }) => url !== latest.url || seat !== latest.seat)]);
}

/** @param {string} key */
export function forgetSeat(key) {
  store(savedSeats().filter((saved) => saved.key !== key));
}

/** @param {SavedSeat[]} seats */
function store(seats) {
  try {
    localStorage.setItem(STORED_AS, JSON.stringify(seats));
  } catch {
    // The browser allows no storage, or has no room. Links work all the same.
  }
}
