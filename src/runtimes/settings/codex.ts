import * as z from "zod";
import type { Variables } from "../../base/host.ts";
import { inlineSettings } from "./inline.ts";

export function configureCodex(inherited: Variables): Variables {
  const own = inlineSettings(inherited, "CODEX_CONFIG", z.looseObject({}));
  return {
    // A login shell may set PATH afresh, and lose `auwai`.
    CODEX_CONFIG: JSON.stringify({ allow_login_shell: false, ...own }),
    NO_BROWSER: "1",
    // Or a server of the same name in the user's configuration would stand in for the session's own.
    DISABLE_MCP_CONFIG_FILTERING: "true",
  };
}
