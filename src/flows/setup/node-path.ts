// How a client's configuration names Node, so that it still works after Node is upgraded.
import which from "which";
import { type Command, canonical, type Variables } from "../../base/index.ts";

/** As in Cellar/node/24.1.0, .nvm/versions/node/v24.1.0, snap/node/10245 and fnm_multishells/81_1767. */
const VERSIONED = /\d[._]\d|\/\d+\//;

/** `running` is the real path of this Node. */
export async function lastingNode(running: string, env: Variables): Promise<Command> {
  const onPath = (await which("node", { path: env.PATH ?? "", all: true, nothrow: true })) ?? [];
  const same = [running, ...onPath.filter((path) => path.startsWith("/") && canonical(path) === running)];
  const lasting = same.find((path) => !VERSIONED.test(path));
  if (lasting) return { program: lasting, args: [] };
  return { program: "/bin/sh", args: ["-c", '[ -x "$0" ] && exec "$0" "$@"; exec node "$@"', running] };
}
