// For work on the UI: `npm run dev:web` serves it from source, and passes API calls on to a running `auwai serve`.
import { defineConfig } from "vite";

export default defineConfig({
  define: { LAYOUT_WORKER_URL: JSON.stringify("/graph/layout-worker.ts") },
  server: { proxy: { "^/api/(?!.*\\.tsx?(?:\\?|$))": { target: process.env.AUWAI_URL ?? "http://127.0.0.1:7420" } } },
});
