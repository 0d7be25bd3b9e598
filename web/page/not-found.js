import { linkForm } from "./parts.js";
import { seatList } from "./seat-list.js";

document.querySelector("main")?.append(linkForm(), seatList());
