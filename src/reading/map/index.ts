// Outlines of repositories, and how they connect.
export { mapSources } from "./map.ts";
