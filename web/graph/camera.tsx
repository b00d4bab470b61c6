import { ScreenFullIcon, ZoomInIcon, ZoomOutIcon } from "@primer/octicons-react";
import { Panel, useReactFlow, useStore, type Viewport } from "@xyflow/react";
import { type ReactElement, useEffect, useEffectEvent, useRef } from "react";
import { Button } from "../ui/button.tsx";
import { type Layout, NODE } from "./geometry.ts";

const MARGIN = 32;
/** A graph that would be smaller than this when fitted opens at the task that matters instead. */
const READABLE_ZOOM = 0.45;
const CLOSE_ZOOM = 0.8;

function fitted({ places }: Layout, width: number, height: number): Viewport {
  const right = places.reduce((most, { x }) => Math.max(most, x + NODE.width), 0);
  const bottom = places.reduce((most, { y }) => Math.max(most, y + NODE.height), 0);
  const zoom = Math.min(1, (width - 2 * MARGIN) / right, (height - 2 * MARGIN) / bottom);
  return { zoom, x: (width - right * zoom) / 2, y: (height - bottom * zoom) / 2 };
}

/** Frames the graph whenever it is laid out anew, until the user has moved the view. */
export function Camera({ layout, focus }: { layout: Layout; focus: string | undefined }): ReactElement {
  const { zoomIn, zoomOut, getViewport, setViewport, viewportInitialized } = useReactFlow();
  const [width, height] = [useStore((state) => state.width), useStore((state) => state.height)];
  const framed = useRef<string>(undefined);

  const frame = useEffectEvent((current: Layout) => {
    const describe = ({ x, y, zoom }: Viewport): string => [x, y, zoom].join();
    if (framed.current !== undefined && framed.current !== describe(getViewport())) return;
    const whole = fitted(current, width, height);
    const isReadable = whole.zoom >= READABLE_ZOOM;
    // A large graph must not jump about as work moves on.
    if (!isReadable && framed.current !== undefined) return;
    const { x = 0, y = 0 } = current.places.find(({ id }) => id === focus) ?? {};
    const view = isReadable
      ? whole
      : { zoom: CLOSE_ZOOM, x: MARGIN - x * CLOSE_ZOOM, y: height / 2.5 - y * CLOSE_ZOOM };
    framed.current = describe(view);
    void setViewport(view);
  });
  const isReady = viewportInitialized && width > 0;
  useEffect(() => {
    if (isReady) frame(layout);
  }, [isReady, layout]);

  return (
    <Panel position="bottom-left" className="card row graph-zoom">
      <Button variant="quiet" icon={ZoomOutIcon} label="Zoom out" onClick={() => zoomOut()} />
      <Button variant="quiet" icon={ZoomInIcon} label="Zoom in" onClick={() => zoomIn()} />
      <Button
        variant="quiet"
        icon={ScreenFullIcon}
        label="Fit the graph"
        onClick={() => setViewport(fitted(layout, width, height))}
      />
    </Panel>
  );
}
