/** Importing this gives the components their words. */

import { useStrings } from "/module/scripts/components/i18n.js";

const strings = await (await fetch("/module/lang/en.json")).json();

useStrings((key) => key.split(".").reduce((branch, name) => branch?.[name], strings) ?? key);
