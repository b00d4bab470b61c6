import { readlinkSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { statsOf } from "../../base/files.ts";
import type { Locate } from "./permissions.ts";

const MAX_LINKS = 40;

/** Follows a path as the kernel would on a write: through a link to a file that is not there yet, too. */
export const locate: Locate = (folder, path) => {
  // An agent may expand a tilde, or take it as a name.
  if (path.startsWith("~")) return undefined;
  const steps = (isAbsolute(path) ? path : `${folder}/${path}`).split("/");
  let place = "/";
  let links = 0;
  try {
    for (let step = steps.shift(); step !== undefined; step = steps.shift()) {
      const next = join(place, step);
      if (!statsOf(next)?.isSymbolicLink()) place = next;
      else if (++links > MAX_LINKS) return undefined;
      else {
        const target = readlinkSync(next);
        if (isAbsolute(target)) place = "/";
        steps.unshift(...target.split("/"));
      }
    }
    return place;
  } catch {
    return undefined; // It is too long, holds a NUL, or lies in a folder that we may not enter.
  }
};

/** For another machine, whose links cannot be seen from here. */
export const locateByName: Locate = (folder, path) => (path.startsWith("~") ? undefined : resolve(folder, path));
