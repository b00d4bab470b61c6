// `git clean -x` deletes any .auwai in a checkout. So one that holds more than an index is kept in git's own folder,
// and .auwai is a link to it. Auwai finds it from the checkout alone, so it works whether or not the link is there.
import { mkdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { type CheckoutFolders, checkoutAround, linkText, putLink } from "../base/git/index.ts";
import { canonical, digest, type Host, isWritable, slugify, statsOf } from "../base/index.ts";
import { stateFolder } from "./repo.ts";

export interface KeptFolder {
  checkout: CheckoutFolders;
  /** In git's folder. */
  path: string;
  /** The .auwai in the checkout. */
  link: string;
  /** The link is relative, so that a copy of the repository leads to its own files. */
  text: string;
}

/** Where the .auwai of `root` is to be kept. Undefined outside a checkout. */
export function placeToKeep(root: string): KeptFolder | undefined {
  const checkout = checkoutAround(root);
  if (!checkout) return undefined;
  const prefix = relative(checkout.top, root);
  const name = prefix === "" ? "top" : `${slugify(prefix, 40) || "folder"}-${digest(prefix, 8)}`;
  const path = join(checkout.gitDir, "auwai", name);
  // A git folder that came in an archive may hold links to anywhere.
  if ([dirname(path), path].some((folder) => statsOf(folder)?.isDirectory() === false)) return undefined;
  return { checkout, path, link: stateFolder({ path: root }), text: relative(root, path) };
}

/** Undefined unless something is kept for `root`. This changes nothing. */
export function keptFolderOf(root: string): KeptFolder | undefined {
  const place = placeToKeep(root);
  return place && statsOf(place.path) ? place : undefined;
}

/** As `keptFolderOf`, and puts the link back. */
export function openKeptFolder(host: Host, root: string): KeptFolder | undefined {
  const place = placeToKeep(root);
  if (!place) return undefined;
  if (!statsOf(place.path)) {
    if (linkText(place.link) !== place.text || !isWritable(place.path)) return undefined;
    mkdirSync(place.path, { recursive: true });
    host.warn(`${place.link} leads to ${place.path}, which was deleted or was not copied with it, so it starts empty`);
  }
  putLink(place.checkout, host.env, place.link, place.text);
  return place;
}

/** `path` with no links in it, as if the link to the kept folder were there. */
export function realPath(kept: KeptFolder | undefined, path: string): string {
  const isBelow = kept && `${path}/`.startsWith(`${kept.link}/`);
  return canonical(isBelow ? kept.path + path.slice(kept.link.length) : path);
}
