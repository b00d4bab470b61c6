export const OLDEST_GIT = "2.39";

/** For versions of dotted numbers. */
export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, "en", { numeric: true }) < 0;
}
