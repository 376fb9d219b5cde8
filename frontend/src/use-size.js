/** @import { RefObject } from "preact" */
import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";

/** An element's size in CSS pixels, as a signal. @param {RefObject<HTMLElement | null>} ref */
export function useSize(ref) {
  const size = useSignal({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => {
      size.value = { width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) };
    });
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return size;
}
