/** The module and the server share one version, and a server can be upgraded while Foundry keeps its old copy. */
import { t } from "../../web/components/i18n.js";
import { VERSION } from "../../web/generated/vocabulary.js";
import { table } from "./table.js";

/** What to tell the GM, if this module is older than the table's server. */
export function updateAdvice() {
  const server = table.connection?.version;
  if (server && foundry.utils.isNewerVersion(server, VERSION))
    return t("Foundry.Advice.Update", { module: VERSION, server });
}
