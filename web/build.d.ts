// What scripts/build-web.mjs supplies.
declare const LAYOUT_WORKER_URL: string;

declare module "*.css";

declare module "*.svg" {
  const url: string;
  export default url;
}
