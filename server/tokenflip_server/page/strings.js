/** Importing this gives the components their words. */

import { useStrings } from "/module/scripts/components/i18n.js";

const strings = await (await fetch("/module/lang/en.json")).json();

useStrings((key) => {
  const found = key.split(".").reduce((branch, name) => branch?.[name], strings);
  if (found === undefined) console.error(`lang/en.json has no ${key}.`);
  return found ?? key;
});
