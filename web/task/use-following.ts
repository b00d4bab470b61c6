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
  };
}

const NEAR_PX = 4;

export function useFollowing(): Following {
  const [isFollowing, setFollowing] = useState(true);
  // Read between renders, where the state would lag.
  const { current: list } = useRef({ element: null as Element | null, isFollowing, top: 0, height: 0 });
  const set = (value: boolean): void => {
    list.isFollowing = value;
    setFollowing(value);
  };
  const distance = ({ scrollHeight, scrollTop, clientHeight }: Element): number =>
    scrollHeight - scrollTop - clientHeight;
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
      onScroll({ currentTarget: element }) {
        const { scrollTop, scrollHeight } = element;
        const isUp = scrollTop < list.top && scrollHeight === list.height;
        if (distance(element) < NEAR_PX && !isUp) set(true);
        else if (distance(element) >= NEAR_PX && isUp) set(false);
        else if (list.isFollowing) catchUp();
        Object.assign(list, { top: scrollTop, height: scrollHeight });
      },
    },
  };
}
