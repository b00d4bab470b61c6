// State that code outside React changes, such as a toast that an action raises.
import { useSyncExternalStore } from "react";

export interface Store<T> {
  get(): T;
  set(value: T): void;
  subscribe(listener: () => void): () => void;
}

export function createStore<T>(initial: T): Store<T> {
  let current = initial;
  const listeners = new Set<() => void>();
  return {
    get: () => current,
    set(value) {
      current = value;
      for (const listener of listeners) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

/** Kept in the browser, and shared by its tabs. Where storage is full or forbidden, it lasts as long as the page. */
export function storedText(key: string): Store<string | null> {
  const read = (): string | null => withStorage((storage) => storage.getItem(key)) ?? null;
  const store = createStore(read());
  window.addEventListener("storage", (event) => event.key === key && store.set(read()));
  return {
    ...store,
    set(value) {
      withStorage((storage) => (value === null ? storage.removeItem(key) : storage.setItem(key, value)));
      store.set(value);
    },
  };
}

function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export function useStore<T>({ subscribe, get }: Store<T>): T {
  return useSyncExternalStore(subscribe, get);
}
