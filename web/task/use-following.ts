// Keeps the end of a growing list in view, as a terminal does, until the reader scrolls up.
// The list's own followOutput sees new rows only, not a last row that grows.
import { type UIEvent, useRef, useState, type WheelEvent } from "react";

interface Following {
  isFollowing: boolean;
  follow(): void;
  /** For a change of height that the reader asked for, and wants to see where it happens. */
  pause(): void;
  listProps: {
    scrollerRef(element: HTMLElement | Window | null): void;
    totalListHeightChanged(): void;
    onScroll(event: UIEvent): void;
    onWheel(event: WheelEvent): void;
  } & Record<"onPointerDown" | "onPointerUp" | "onTouchMove" | "onKeyDown", () => void>;
}

const NEAR_PX = 4;
/** A key or a finger goes on scrolling for this long. */
const GLIDE_MS = 1000;

export function useFollowing(): Following {
  const [isFollowing, setFollowing] = useState(true);
  // Read between renders, where the state would lag.
  const { current: list } = useRef({ element: null as Element | null, isFollowing, top: 0, handledUntil: 0 });
  const set = (value: boolean): void => {
    list.isFollowing = value;
    setFollowing(value);
  };
  const distance = ({ scrollHeight, scrollTop, clientHeight }: Element): number =>
    scrollHeight - scrollTop - clientHeight;
  const handle = (ms: number) => (): void => {
    list.handledUntil = performance.now() + ms;
  };
  const catchUp = (): void => {
    requestAnimationFrame(() => {
      if (!list.element) return;
      if (list.isFollowing) list.element.scrollTop = list.element.scrollHeight;
      else if (list.element.scrollHeight <= list.element.clientHeight) set(true);
    });
  };
  const [scrollerRef] = useState(() => {
    // The reply box grows, and a permission request takes its place.
    const observer = new ResizeObserver(catchUp);
    return (element: HTMLElement | Window | null): void => {
      observer.disconnect();
      list.element = element instanceof Element ? element : null;
      if (list.element) observer.observe(list.element);
    };
  });
  return {
    isFollowing,
    follow() {
      set(true);
      catchUp();
    },
    pause: () => set(false),
    listProps: {
      scrollerRef,
      totalListHeightChanged: catchUp,
      onWheel: ({ deltaY, currentTarget }) => deltaY < 0 && currentTarget.scrollTop > 0 && set(false),
      onPointerDown: handle(Number.POSITIVE_INFINITY),
      onPointerUp: handle(GLIDE_MS),
      onTouchMove: handle(GLIDE_MS),
      onKeyDown: handle(GLIDE_MS),
      onScroll({ currentTarget: element }) {
        // The browser also moves it up, when the list or its frame changes size. That is not the reader leaving.
        const isUp = element.scrollTop < list.top && (!list.isFollowing || performance.now() < list.handledUntil);
        if (distance(element) < NEAR_PX && !isUp) set(true);
        else if (distance(element) >= NEAR_PX && isUp) set(false);
        else if (list.isFollowing) catchUp();
        list.top = element.scrollTop;
      },
    },
  };
}
