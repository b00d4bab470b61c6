import type { Shape } from "./geometry.ts";
import { layOut } from "./layout.ts";

self.onmessage = ({ data }: MessageEvent<Shape>) => self.postMessage(layOut(data));
