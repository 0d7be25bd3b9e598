/** For a person who opens a table's export address, which by itself carries no key. */

import { downloads } from "../components/dm/downloads.js";
import { downloader } from "./download.js";
import { linkForm } from "./parts.js";
import { savedSeats } from "./saved-seats.js";

const own = savedSeats().find(({ url, seat }) => seat === "dm" && location.href.startsWith(`${url}/`));
document.querySelector("main")?.append(own ? downloads(() => own.table, downloader(own)) : linkForm());
